import type { Cash, Price, Size } from '#base/money/index.ts';
import type { BookSide } from '#markets/book.ts';
import type { MarketStatus } from '#markets/market.ts';
import type { LossBreach } from '../loss-halts.ts';

export type LossLimitCode =
  | 'ORDER_LOSS'
  | 'MARKET_LOSS'
  | 'EVENT_LOSS'
  | 'CATEGORY_LOSS'
  | 'STRATEGY_LOSS'
  | 'VENUE_LOSS'
  | 'DESK_LOSS';

/** A field's name fixes its unit, whatever the code. */
export type Denial =
  | { readonly code: 'DESK_HALTED' }
  | { readonly code: 'DESK_REDUCE_ONLY' }
  | { readonly code: 'FEED_DEAD' }
  | { readonly code: 'VENUE_UNAVAILABLE'; readonly reason: string }
  | { readonly code: 'UNRECONCILED' }
  | { readonly code: 'PRICE_OUT_OF_RANGE' }
  | { readonly code: 'SIZE_OUT_OF_RANGE'; readonly sizeMax: Size }
  | { readonly code: 'EXPIRY_MISSING' }
  | { readonly code: 'EXPIRY_PASSED'; readonly expiresAtMs: number }
  | { readonly code: 'MARKET_UNKNOWN' }
  | { readonly code: 'MARKET_NOT_OPEN'; readonly status: MarketStatus }
  | { readonly code: 'MARKET_PAST_CLOSE'; readonly closeAtMs: number }
  | { readonly code: 'BOOK_UNKNOWN'; readonly fault: string }
  | { readonly code: 'BOOK_CROSSED'; readonly bid: Price; readonly ask: Price }
  | { readonly code: 'BOOK_SIDE_EMPTY'; readonly side: BookSide }
  | { readonly code: 'PRICE_OFF_TICK'; readonly price: Price; readonly tick: Price }
  | { readonly code: 'SIZE_BELOW_MINIMUM'; readonly size: Size; readonly sizeMin: Size }
  | { readonly code: 'SIZE_OFF_STEP'; readonly size: Size; readonly sizeStep: Size }
  | { readonly code: 'INSUFFICIENT_CASH'; readonly cashNeeded: Cash; readonly cashFree: Cash }
  | { readonly code: 'INSUFFICIENT_HOLDINGS'; readonly size: Size; readonly sizeFree: Size }
  | { readonly code: 'UNKNOWN_ORDER'; readonly count: number }
  | { readonly code: 'INSUFFICIENT_SHARD_CASH'; readonly cashNeeded: Cash; readonly cashFree: Cash }
  | { readonly code: 'PRICE_COLLAR'; readonly price: Price; readonly best: Price; readonly collar: Price }
  | { readonly code: 'SELF_TRADE'; readonly price: Price }
  | { readonly code: 'DUPLICATE' }
  | { readonly code: 'MARKET_PAUSED' }
  | { readonly code: 'STRATEGY_PAUSED' | 'STRATEGY_IN_SHADOW'; readonly strategy: string }
  | { readonly code: 'FORECAST_OLD'; readonly seconds: number; readonly secondsMax: number }
  | { readonly code: 'NEAR_CLOSE'; readonly seconds: number; readonly secondsMin: number }
  | { readonly code: 'DEPTH_SHARE'; readonly size: Size; readonly sizeMax: Size }
  | { readonly code: 'ORDER_RATE' | 'TOO_MANY_PENDING'; readonly count: number; readonly countMax: number }
  | { readonly code: 'BASKET_UNPAIRED' | 'BASKET_NETS' | 'OUTSIDE_BASKET' }
  | { readonly code: 'UNWIND_LOSS'; readonly loss: Cash; readonly limit: Cash }
  | LossBreach
  | { readonly code: LossLimitCode; readonly loss: Cash; readonly limit: Cash };

export type ApprovalReason = OverThreshold | { readonly code: 'BASKET_LEG'; readonly size: Size };

export interface OverThreshold {
  readonly code: 'EVENT_NEW_RISK' | 'DESK_NEW_RISK';
  readonly newRisk: Cash;
  /** Taken without a person in the last 24 hours. */
  readonly recentRisk: Cash;
  readonly limit: Cash;
}

export interface LimitUse {
  readonly name:
    'orderLoss' | 'marketLoss' | 'eventLoss' | 'categoryLoss' | 'strategyLoss' | 'venueLoss' | 'deskLoss';
  readonly before: Cash;
  readonly after: Cash;
  readonly limit: Cash;
}

export const verdictStatuses = ['accepted', 'awaiting_approval', 'denied'] as const;

/** An unknown market, or a price or size out of range, cannot be measured: its figures are zero or empty. */
export interface Verdict {
  readonly status: (typeof verdictStatuses)[number];
  /** Empty unless it is denied. */
  readonly denials: readonly Denial[];
  /** Empty unless it awaits approval. */
  readonly approvalReasons: readonly ApprovalReason[];
  readonly worstLoss: Cash;
  readonly newRisk: Cash;
  /** What it adds to the 24-hour tally: its new risk if it is accepted without a person. */
  readonly unapprovedRisk: Cash;
  readonly reduces: boolean;
  readonly limitUse: readonly LimitUse[];
}
