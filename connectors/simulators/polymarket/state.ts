import type { EventEmitter } from 'node:events';
import type { Book } from '../common/book.ts';
import type { Outcome } from '../common/control.ts';
import type { Micros } from '../common/decimal.ts';
import type { Faults } from '../common/faults.ts';
import type { MarketScript, World } from '../common/market-scripts.ts';
import type { WalletType } from './chain/addresses.ts';
import type { Conditions } from './conditions.ts';

export type Side = 'BUY' | 'SELL';
export type OrderType = 'GTC' | 'GTD' | 'FOK' | 'FAK';

export interface Market {
  readonly script: MarketScript;
  readonly gammaId: string;
  readonly conditionId: string;
  readonly version: 'v1' | 'v2';
  readonly negRisk: boolean;
  readonly tokens: Readonly<Record<Outcome, string>>;
  readonly book: Book;
  tick: Micros;
  feeRate: Micros;
  delaySeconds: number;
  accepting: boolean;
  /** In YES terms. */
  lastPrice?: Micros;
  result?: { readonly payout: Micros; readonly atMs: number };
}

export interface Holdings {
  cash: Micros;
  /** By token id. */
  tokens: Record<string, Micros>;
  /** The spenders, in lower case, whose approval is missing. */
  unapproved: readonly string[];
}

export interface Wallet {
  readonly id: string;
  /** The private key's own address. */
  readonly signer: string;
  readonly type: WalletType;
  readonly addresses: readonly string[];
  readonly chain: Holdings;
  /** What the order book believes. It follows its own trades, and anything else only when asked to. */
  readonly cache: Holdings;
}

export interface ApiKey {
  readonly apiKey: string;
  readonly secret: string;
  readonly passphrase: string;
  readonly signer: string;
  heartbeat?: { readonly id: string; readonly atMs: number };
}

/** Who is behind an order, and what it does. */
export interface Party {
  readonly orderId: string;
  /** A wallet's id, or HOUSE. */
  readonly walletId: string;
  readonly apiKey: string;
  readonly address: string;
  readonly outcome: Outcome;
  readonly side: Side;
}

export interface Order extends Party {
  readonly conditionId: string;
  readonly type: OrderType;
  readonly price: Micros;
  /** The worst price that the signed amounts allow, which can fall just short of `price`. */
  readonly limit: Micros;
  readonly shares: Micros;
  readonly cash: Micros;
  readonly expirationSeconds: number;
  readonly createdAtMs: number;
  readonly fills: { readonly tradeId: string; readonly size: Micros; readonly atMs: number }[];
  status: 'DELAYED' | 'LIVE' | 'MATCHED' | 'CANCELED' | 'CANCELED_MARKET_RESOLVED' | 'INVALID';
  endedAtMs?: number;
}

/** One party's share of a trade, with the price and cash of that party's own outcome. */
export interface Leg extends Party {
  readonly price: Micros;
  readonly size: Micros;
  readonly cash: Micros;
  readonly fee: Micros;
}

export type TradeStatus =
  'MATCHED_NOT_BROADCASTED' | 'MATCHED' | 'MINED' | 'RETRYING' | 'CONFIRMED' | 'FAILED';

export interface Trade {
  readonly id: string;
  readonly conditionId: string;
  /** Its price is the order's limit, as on the wire, and not the average. */
  readonly taker: Leg;
  readonly makers: readonly Leg[];
  readonly matchedAtMs: number;
  readonly isDoomed: boolean;
  status: TradeStatus;
  updatedAtMs: number;
}

/** All that survives a restart. */
export interface State {
  readonly world: World;
  readonly markets: Record<string, Market>;
  readonly keys: Record<string, ApiKey>;
  readonly wallets: Record<string, Wallet>;
  /** By signer: the only wallet type that holds money. Without an entry, each type starts funded. */
  readonly soleWalletTypes: Record<string, WalletType>;
  readonly orders: Record<string, Order>;
  /** Only those in which a wallet took part. */
  readonly trades: Trade[];
  lastWalletId?: string;
  serial: number;
}

export interface VenueEvents {
  listed: [market: Market];
  book: [market: Market];
  tick: [market: Market, oldTick: Micros];
  resolved: [market: Market];
  matched: [market: Market, trade: Trade];
  trade: [trade: Trade];
  order: [order: Order, type: 'PLACEMENT' | 'UPDATE' | 'CANCELLATION', reason?: string];
}

export interface Venue {
  readonly state: State;
  readonly conditions: Conditions;
  readonly faults: Faults;
  readonly events: EventEmitter<VenueEvents>;
  /** The venue's own clock. */
  nowMs(): number;
  /** The moment that the price history has reached, which stands still when markets are frozen. */
  historyEndMs(): number;
}
