import type { ColumnType, Generated } from 'kysely';
import type { Json, NullableJson } from '#base/database/database.ts';
import type { Cash, Price, Size } from '#base/money/index.ts';
import type { MarketSelection } from '#connectors/venue/connection.ts';
import type { VenueFill } from '#connectors/venue/trading.ts';
import type { ActorRef } from '#core/actions/actor.ts';
import type { CompanyRow } from '#core/schema/tables.ts';
import type { Depth } from '#markets/book.ts';
import type { Candle } from '#markets/candles.ts';
import type { Liquidity } from '#markets/fees.ts';
import type { Market, MarketStatus, ResultSource } from '#markets/market.ts';
import type { OrderState } from '#markets/order-states.ts';
import type { OrderType, Outcome, Side } from '#markets/order.ts';
import type { Venue } from '#markets/venues.ts';
import type { DeskState, Guards, Limits, LossWatch, Position, Posting, Standing } from '#risk/index.ts';
import type { SignalDirection, SignalKind } from '#strategies/research/signal.ts';
import type { Execution, SizingSettings } from '#strategies/trading/settings.ts';
import type { DeskMode, FeedSource, FeedStatus } from '../desks/desk.ts';
import type { Message } from '../engine/inbox.ts';
import type { StoredTrade } from '../market-data/market-view.ts';
import type { ProposalStatus, StatedReason, StoredVerdict } from '../proposals/proposal.ts';
import type { AccountProgress, VenueStatus, VenueUse } from '../venues/venue.ts';

export type JsonWithDefault<Value> = ColumnType<Value, string | undefined, string>;

export interface Authored extends CompanyRow {
  author: Json<ActorRef>;
  runId: string | null;
  goalId: string | null;
}

interface DeskEvent {
  id: string;
  companyId: string;
  at: Date;
}

interface Trade {
  market: string;
  outcome: Outcome;
  side: Side;
  price: Price;
  size: Size;
}

export interface TermsRow extends Trade {
  type: OrderType;
  expiresAt: Date | null;
}

declare module '#base/database/database.ts' {
  interface Tables {
    desks: {
      companyId: string;
      mode: DeskMode;
      source: Json<FeedSource>;
      speed: number;
      bankroll: Cash;
      strategies: Json<{ name: string; execution: Execution; capital?: Cash | undefined }[]>;
      sizing: Json<SizingSettings>;
      limitsVersion: Generated<number>;
      venuesVersion: Generated<number>;
      state: Generated<DeskState>;
      stateReason: string | null;
      paused: JsonWithDefault<{ markets: string[]; strategies: string[] }>;
      workerId: string | null;
      epoch: Generated<number>;
      leaseUntil: Generated<Date>;
      clock: Date | null;
      feed: Generated<FeedStatus>;
      fault: string | null;
      lossWatch: NullableJson<LossWatch>;
      standing: NullableJson<Standing>;
      exposure: JsonWithDefault<Partial<Record<Venue, Cash>>>;
    };
    deskLimits: { companyId: string; version: number; limits: Json<Limits & Guards> };
    deskVenues: {
      companyId: string;
      venue: Venue;
      use: VenueUse;
      endpoint: string;
      simulated: boolean;
      selection: Json<MarketSelection>;
      account: string | null;
      openedAt: Date | null;
      ignored: string[];
      status: NullableJson<VenueStatus>;
      progress: NullableJson<AccountProgress>;
    };
    markets: {
      companyId: string;
      id: string;
      seq: Generated<number>;
      terms: Json<Market>;
      status: MarketStatus;
      depth: Json<Depth>;
      bookFault: string | null;
      trades: Json<StoredTrade[]>;
      updatedAt: Date;
      payout: Price | null;
      resultSource: ResultSource | null;
      createdAt: Generated<Date>;
    };
    candles: Candle & { companyId: string; marketId: string };
    news: DeskEvent & {
      key: string;
      headline: string;
      summary: string;
      source: string;
      url: string | null;
      publishedAt: Date | null;
      markets: string[];
    };
    signals: Authored & {
      market: string;
      key: string;
      kind: SignalKind;
      direction: SignalDirection;
      strength: number;
      summary: string;
      mid: Price | null;
      newsId: string | null;
      at: Date;
    };
    forecasts: Authored & {
      market: string;
      strategy: string;
      version: string;
      probability: number;
      rawProbability: number;
      shadow: boolean;
      reason: string;
      mid: Price | null;
      signalId: string | null;
      at: Date;
    };
    proposals: Authored &
      TermsRow & {
        clientId: string;
        inputHash: string;
        reason: string;
        forecastId: string | null;
        strategy: string | null;
        forecastAt: Date | null;
        status: Generated<ProposalStatus>;
        denials: JsonWithDefault<StatedReason[]>;
        verdicts: JsonWithDefault<StoredVerdict[]>;
        approvalId: string | null;
        basketId: string | null;
        orderId: string | null;
      };
    traderNotes: { companyId: string; market: string; forecastId: string; hasEdge: boolean; reason: string };
    deskInbox: CompanyRow & { message: Json<Message> };
    orders: DeskEvent &
      TermsRow & {
        proposalId: string;
        basketId: string | null;
        status: OrderState;
        statusReason: string | null;
        filled: Size;
        fillCount: number;
        provisional: Size;
        voided: Size;
        venueOrderId: string | null;
        request: Json<unknown>;
        sendBy: Date;
        cancelReason: string | null;
        needsPerson: boolean;
        unapprovedRisk: Cash;
        reduces: boolean;
        strategy: string | null;
        author: Json<ActorRef>;
      };
    fills: DeskEvent &
      Trade & {
        orderId: string | null;
        key: string;
        status: VenueFill['status'];
        fee: Cash;
        liquidity: Liquidity;
      };
    settlements: DeskEvent & {
      market: string;
      outcome: Outcome;
      size: Size;
      payout: Price;
      resultSource: ResultSource;
      cost: Cash;
      fees: Cash;
      proceeds: Cash;
      profit: Cash;
    };
    positions: Position & { companyId: string };
    journalEntries: DeskEvent & { cause: string };
    postings: Posting & { entryId: string; companyId: string };
    balances: Posting & { companyId: string };
    equitySamples: { companyId: string; at: Date; equity: Cash };
    reports: Authored & { figures: Json<unknown>; commentary: string };
  }
}
