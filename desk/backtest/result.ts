import { formatCash, formatPrice, formatSize, type Cash } from '#base/money/index.ts';
import type { Fill, Outcome, Side } from '#markets/order.ts';
import { markedValue } from '#risk/index.ts';
import { bootstrapMean } from '#strategies/scoring/bootstrap.ts';
import type { Scorecard } from '#strategies/scoring/scorecard.ts';
import type { EdgeVerdict } from '#strategies/scoring/verdict.ts';
import type { ParameterValues } from '#strategies/strategy.ts';
import type { BasketCounts } from './baskets.ts';
import { fund } from './fund.ts';
import type { LockedCapital } from './locked-capital.ts';
import type { Trial } from './trial.ts';
import { judgeBacktest, luckIn, type Trading } from './verdict.ts';
import type { Window } from './walk-forward.ts';
import type { Watch } from './watch.ts';

const YEAR_MS = 365 * 86_400_000;
/** A return over less than this says nothing of a year. */
const YEARLY_FROM_MS = 30 * 86_400_000;

export interface ReportedFill {
  readonly at: string;
  readonly market: string;
  readonly outcome: Outcome;
  readonly side: Side;
  readonly price: string;
  readonly size: string;
  readonly fee: string;
}

export interface Figures {
  readonly verdict: EdgeVerdict;
  /** After fees, with open positions at their marks. */
  readonly pnl: string;
  readonly pnlInterval: readonly [low: string, high: string] | null;
  readonly fees: string;
  readonly drawdown: string;
  readonly lockedCapital: {
    readonly peak: string;
    readonly mean: string;
    readonly return: number | null;
    readonly yearlyReturn: number | null;
  };
  readonly orders: number;
  readonly baskets: BasketCounts;
  readonly eventsTraded: number;
  readonly positions: readonly { market: string; outcome: Outcome; size: string; value: string }[];
  readonly forecasts: number;
  readonly scores: Omit<Scorecard, 'verdict'>;
  /** Counts by code: answers that led to no order, and orders that the gate denied. */
  readonly passes: Readonly<Record<string, number>>;
  readonly denials: Readonly<Record<string, number>>;
  readonly halts: readonly { at: string; code: string; loss: string }[];
  readonly fills: readonly ReportedFill[];
}

/** What `--json` prints. */
export interface BacktestResult extends Figures {
  readonly version: 1;
  /** The swept parameters are in `windows`. */
  readonly strategy: { readonly name: string; readonly params: ParameterValues };
  readonly from: string;
  readonly to: string;
  readonly markets: number;
  readonly windows: readonly (Omit<Window, 'fromMs'> & { readonly from: string })[] | null;
  readonly assumptions: readonly string[];
  readonly warnings: readonly string[];
}

export const isoOf = (atMs: number): string => new Date(atMs).toISOString();

function reportedFill({ atMs, marketId, outcome, side, price, size, fee }: Fill): ReportedFill {
  return {
    ...{ at: isoOf(atMs), market: marketId, outcome, side },
    ...{ price: formatPrice(price), size: formatSize(size), fee: formatCash(fee) },
  };
}

function tradingOf(
  { account: { cashByEvent, eventByMarket, risk, fills }, trader }: Trial,
  { board }: Watch,
): Trading {
  const profits = new Map(cashByEvent);
  for (const position of risk.positions()) {
    const { eventId } = board.get(position.marketId)!.market;
    profits.set(eventId, (profits.get(eventId) ?? 0) + markedValue(position));
  }
  const profit = bootstrapMean([...profits.values()].map((each) => [each, 1 / profits.size]));
  const unhedged = fills.filter(({ orderId }) => !trader.baskets.orderIds.has(orderId));
  return { events: profits.size, profit, luck: luckIn(unhedged, eventByMarket, trader.baskets.unproven) };
}

function returnsOn({ peak, mean, heldMs }: LockedCapital, pnl: Cash): Figures['lockedCapital'] {
  return {
    ...{ peak: formatCash(peak), mean: formatCash(mean), return: mean > 0 ? pnl / mean : null },
    yearlyReturn: heldMs >= YEARLY_FROM_MS ? (pnl / mean) * (YEAR_MS / heldMs) : null,
  };
}

const mostFirst = (counts: ReadonlyMap<string, number>): Record<string, number> =>
  Object.fromEntries([...counts].sort((a, b) => b[1] - a[1]));

export function figuresOf(trial: Trial, watch: Watch): Figures {
  const { account, trader, scorer, forecasts } = trial;
  const { risk, fills } = account;
  const { verdict, ...scores } = scorer.scorecard();
  const trading = tradingOf(trial, watch);
  const pnl = risk.equity() - fund.bankroll;
  const [low, high] = trading.profit?.interval?.map((end) => formatCash(Math.round(end))) ?? [];
  return {
    verdict: judgeBacktest(verdict, trading),
    pnl: formatCash(pnl),
    pnlInterval: low && high ? [low, high] : null,
    fees: formatCash(fills.reduce((sum, { fee }) => sum + fee, 0)),
    drawdown: formatCash(account.curve.drawdownMax),
    lockedCapital: returnsOn(account.locked, pnl),
    orders: account.ordersSent,
    baskets: trader.baskets.counts,
    eventsTraded: trading.events,
    positions: risk.positions().map((position) => ({
      ...{ market: position.marketId, outcome: position.outcome },
      ...{ size: formatSize(position.size), value: formatCash(markedValue(position)) },
    })),
    ...{ forecasts, scores, passes: mostFirst(trader.passes), denials: mostFirst(account.denials) },
    halts: account.halts.map(({ atMs, code, loss }) => ({ at: isoOf(atMs), code, loss: formatCash(loss) })),
    fills: fills.map(reportedFill),
  };
}
