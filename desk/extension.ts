import type { Extension } from '#core/registry.ts';
import { getDesk, setDeskState, setExecution, updateDesk, updateLimits } from './desks/actions.ts';
import { goLive } from './desks/go-live.ts';
import { goPaper } from './desks/go-paper.ts';
import { getForecast, listForecasts, postForecast } from './forecasts/actions.ts';
import { replayActions } from './hindsight/replay.ts';
import { getApprovalWorth } from './hindsight/worth.ts';
import {
  getEquityCurve,
  getPortfolio,
  listJournal,
  listSettlements,
  verifyLedger,
} from './ledger/actions.ts';
import { deskMeasures } from './ledger/measures.ts';
import { getRealisedProfit } from './ledger/realised.ts';
import { getMarket, getNews, listCandles, listMarkets, listNews } from './market-data/actions.ts';
import { cancelOrder, declareOrderAbsent, getOrder, listFills, listOrders } from './orders/actions.ts';
import { deskAlerts } from './oversight/alerts.ts';
import { closePositions } from './oversight/close-positions.ts';
import { getFeedHealth } from './oversight/feed-health.ts';
import { explainTrading, noteDecision } from './oversight/funnel.ts';
import { setPause } from './oversight/pauses.ts';
import { getRiskReport } from './oversight/risk-report.ts';
import { getProposal, listProposals, withdrawProposal } from './proposals/actions.ts';
import { orderApproval } from './proposals/order-approval.ts';
import { submitProposal } from './proposals/submit.ts';
import { listReports, publishReport } from './reports/actions.ts';
import { getSignal, listSignals, raiseSignal } from './signals/actions.ts';
import { strategyExtension } from './strategies/extension.ts';
import { pairExtension } from './pairs/extension.ts';
import { basketExtension } from './baskets/extension.ts';
import { sportsbookExtension } from './sportsbooks/extension.ts';
import { researchExtension } from './research/extension.ts';
import { deskReviewExtension } from './reviews/extension.ts';
import { deskSection } from './templates/desk-section.ts';
import { loadImportedPlugIns } from './templates/plug-ins.ts';
import { deskUpkeep } from './upkeep/extension.ts';
import {
  acceptVenueFigures,
  listVenues,
  removeVenueKey,
  setVenueKey,
  updateVenue,
} from './venues/actions.ts';
import { checkKalshiDemo, diagnoseVenues } from './venues/doctor.ts';
import { liveVenueKey } from './venues/live-key.ts';

const tradingExtension: Extension = {
  actions: [
    [getDesk, updateDesk, updateLimits, setExecution, setDeskState, goPaper, goLive],
    [setPause, closePositions, explainTrading, noteDecision, getRiskReport],
    [
      listVenues,
      updateVenue,
      setVenueKey,
      removeVenueKey,
      acceptVenueFigures,
      diagnoseVenues,
      checkKalshiDemo,
    ],
    [listMarkets, getMarket, listCandles, listNews, getNews],
    [listSignals, getSignal, raiseSignal],
    [listForecasts, getForecast, postForecast],
    [submitProposal, listProposals, getProposal, withdrawProposal],
    [listOrders, getOrder, cancelOrder, declareOrderAbsent, listFills],
    [getPortfolio, getEquityCurve, listSettlements, listJournal, verifyLedger],
    [listReports, publishReport, getRealisedProfit, getFeedHealth, getApprovalWorth, ...replayActions],
  ].flat(),
  approvalKinds: [orderApproval],
  measures: deskMeasures,
  templateSections: [deskSection],
  liveKeyChecks: [liveVenueKey],
  alertSources: [deskAlerts],
  chores: [{ name: 'loading imported strategies', pauseMs: 30_000, run: loadImportedPlugIns }],
};

export const deskExtensions: readonly Extension[] = [
  tradingExtension,
  strategyExtension,
  pairExtension,
  basketExtension,
  sportsbookExtension,
  researchExtension,
  deskReviewExtension,
  deskUpkeep,
];
