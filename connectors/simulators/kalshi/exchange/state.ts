import type { Book, BookSide } from '../../common/book.ts';
import type { Micros } from '../../common/decimal.ts';
import type { MarketScript, World } from '../../common/market-scripts.ts';
import type { FeeTerms } from './fees.ts';
import type { GridName } from './grids.ts';

/** Raise it whenever `State` changes shape. */
export const stateVersion = 1;

export const shards = [0, 1, 2, 3] as const;

export type Tier = 'basic' | 'advanced' | 'expert' | 'premier' | 'paragon' | 'prime' | 'prestige';
export type Scope = 'read' | 'write' | 'write::trade' | 'write::transfer';
export type Pause = 'none' | 'trading' | 'exchange';

export interface Key {
  readonly id: string;
  readonly userId: string;
  readonly publicKey: string;
  readonly scopes: readonly Scope[];
  /** Set when the key is locked to one subaccount. */
  readonly subaccount?: number | undefined;
}

export interface Listing {
  readonly script: MarketScript;
  readonly serial: number;
  readonly uuid: string;
  readonly shard: number;
  readonly book: Book;
  readonly wholeContractsOnly: boolean;
  status: 'active' | 'inactive' | 'closed' | 'finalized';
  grid: GridName;
  seriesFees: FeeTerms;
  eventFees?: FeeTerms;
  lastPrice: Micros;
  lastCount: Micros;
  volume: Micros;
  closedAtMs?: number;
  settlement?: { readonly payout: Micros; readonly atMs: number };
}

/** What every row of an account has. Serials rise with time and are what cursors hold. */
export interface Row {
  readonly serial: number;
  readonly ticker: string;
  readonly subaccount: number;
  readonly shard: number;
  readonly atMs: number;
}

export interface Spent {
  readonly cost: Micros;
  readonly fees: Micros;
}

export interface Order extends Row {
  readonly id: string;
  readonly clientId: string;
  readonly side: BookSide;
  readonly price: Micros;
  readonly count: Micros;
  readonly filled: Micros;
  readonly status: 'resting' | 'canceled' | 'executed';
  readonly selfTrade: 'taker_at_cross' | 'maker';
  readonly cancelOnPause: boolean;
  readonly expiresAtMs?: number | undefined;
  readonly updatedAtMs: number;
  readonly taker: Spent;
  readonly maker: Spent;
  /** Rounding charged on earlier fills and not yet rebated. */
  readonly roundingOwed: Micros;
}

export interface Fill extends Row {
  readonly id: string;
  readonly orderId: string;
  readonly side: BookSide;
  readonly price: Micros;
  readonly count: Micros;
  readonly fee: Micros;
  readonly isTaker: boolean;
  readonly reducesPosition: boolean;
}

export interface Position extends Row {
  /** YES is positive and NO negative. */
  readonly net: Micros;
  readonly exposure: Micros;
  readonly realized: Micros;
  readonly fees: Micros;
  /** Everything ever bought, before netting: bids buy YES and asks buy NO. */
  readonly bought: Readonly<Record<BookSide, { readonly count: Micros; readonly cost: Micros }>>;
  readonly settled: boolean;
}

export interface Settlement extends Row {
  readonly position: Position;
  readonly payout: Micros;
  readonly revenue: Micros;
}

export interface Purse {
  readonly subaccount: number;
  readonly shard: number;
}

/** A deposit, or a withdrawal when negative. */
export interface Funding {
  readonly id: string;
  readonly serial: number;
  readonly amount: Micros;
  readonly atMs: number;
}

/** The lists are replaced, never changed, so a shallow copy of a user is a snapshot for lagging reads. */
export interface User {
  readonly id: string;
  tier: Tier;
  regionExpiresAtMs?: number | undefined;
  /** A purse with no entry has never been funded. */
  cash: readonly (Purse & { readonly amount: Micros })[];
  orders: readonly Order[];
  fills: readonly Fill[];
  positions: readonly Position[];
  settlements: readonly Settlement[];
  fundings: readonly Funding[];
  transferIds: readonly string[];
}

export interface State {
  readonly world: World;
  readonly defaultKey: { readonly keyId: string; readonly privateKey: string };
  readonly keys: Key[];
  readonly users: User[];
  readonly listings: Listing[];
  pause: Pause;
  /** Settled markets, trades and closed orders from before this are served only under `/historical`. */
  cutoffMs: number;
  lastSerial: number;
}
