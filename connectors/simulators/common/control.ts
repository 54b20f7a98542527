import type { FaultName, FaultRates, FaultTarget } from './faults.ts';

// Amounts are decimal strings. Markets go by Vigil's ids: `kalshi:TICKER` and `polymarket:0x…`.

export type Outcome = 'yes' | 'no';

export interface ControlLevel {
  readonly price: string;
  readonly size: string;
}

/** In YES terms. */
export interface ControlBook {
  readonly bids: readonly ControlLevel[];
  readonly asks: readonly ControlLevel[];
}

export interface ControlMarket {
  readonly marketId: string;
  readonly title: string;
  readonly status: 'open' | 'paused' | 'closed' | 'settled';
  /** Everyone's resting orders, best first. */
  readonly book: ControlBook;
}

/** Takes what the book offers at any price, as a person would on the venue's site. */
export interface HandTrade {
  readonly marketId: string;
  readonly outcome: Outcome;
  readonly side: 'buy' | 'sell';
  readonly size: string;
}

export interface RecordedPosition {
  readonly marketId: string;
  readonly outcome: Outcome;
  readonly size: string;
}

export interface RecordedOrder {
  readonly id: string;
  readonly clientId?: string;
  readonly marketId: string;
  readonly status: 'open' | 'filled' | 'cancelled';
  readonly filled: string;
}

/** `price` is that of `outcome`. */
export interface RecordedFill {
  readonly id: string;
  readonly orderId: string;
  readonly marketId: string;
  readonly outcome: Outcome;
  readonly side: 'buy' | 'sell';
  readonly price: string;
  readonly size: string;
  readonly fee: string;
}

/** The venue's own books, which no fault distorts. Empty positions are left out. */
export interface AccountRecords {
  readonly cash: string;
  readonly positions: readonly RecordedPosition[];
  readonly orders: readonly RecordedOrder[];
  readonly fills: readonly RecordedFill[];
}

/** What a test can do to either venue. `account` is a Kalshi key id or a Polymarket wallet address. */
export interface SimulatorControl {
  markets(): ControlMarket[];
  /** Replaces the house's orders. One that crosses a resting order fills it. */
  setBook(marketId: string, book: ControlBook): void;
  /** Pays `payout`, from 0 to 1, for each YES and the rest of a dollar for each NO. */
  settle(marketId: string, payout: string): void;
  /** Replaces every fault's probability. */
  setFaults(rates: FaultRates): void;
  failNext(fault: FaultName, target?: FaultTarget): void;
  dropSockets(): void;
  /** A deposit, or a withdrawal when negative. */
  transfer(amount: string, account?: string): void;
  tradeByHand(trade: HandTrade, account?: string): void;
  /** Sets a position to `size` with no trade behind the change. */
  misstatePosition(marketId: string, outcome: Outcome, size: string, account?: string): void;
  records(account?: string): AccountRecords;
}
