/**
 * Every amount is a whole number of millionths, exact up to about nine billion dollars or contracts.
 * The unit is optional so that sums need no cast, yet a price cannot be passed where a size belongs.
 */
type Millionths<Unit extends string> = number & { readonly unit?: Unit };

/** Dollars for a contract that pays one dollar. */
export type Price = Millionths<'price'>;
/** Contracts. */
export type Size = Millionths<'size'>;
/** Dollars. */
export type Cash = Millionths<'cash'>;
/** A fraction of something, such as a fee rate or a share of the bankroll. */
export type Rate = Millionths<'rate'>;

export const ONE = 1_000_000;
export const CENT = 10_000;
