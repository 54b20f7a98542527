// All that a strategy sees is in plain numbers: prices in dollars for YES, sizes in contracts,
// and times in milliseconds since 1970 on the desk's clock.
// This file imports nothing, so that an editor in any folder needs only it.

export type Venue = 'kalshi' | 'polymarket';
export type Outcome = 'yes' | 'no';

export interface MarketView {
  readonly id: string;
  readonly venue: Venue;
  readonly title: string;
  readonly eventId: string;
  readonly category: string | undefined;
  readonly rules: string | undefined;
  readonly closeAtMs: number | undefined;
  /** A taker pays rate × (p × (1 − p)) ^ exponent on a contract. See `takerFee`. */
  readonly takerFeeRate: number;
  readonly feeExponent: number;
}

export interface LevelView {
  readonly price: number;
  readonly size: number;
}

export interface BookView {
  readonly bid: number | undefined;
  readonly ask: number | undefined;
  /** A one-sided or crossed book has none. In a file of prices without quotes, it is the price. */
  readonly mid: number | undefined;
  /** Best price first. */
  readonly bids: readonly LevelView[];
  readonly asks: readonly LevelView[];
}

/** One minute of the mid. A minute in which nothing happened has no candle. */
export interface CandleView {
  readonly startMs: number;
  readonly open: number;
  readonly high: number;
  readonly low: number;
  readonly close: number;
  readonly volume: number;
}

export interface SignalView {
  readonly id: string;
  readonly kind: 'news' | 'price' | 'volume' | 'odds';
  readonly direction: Outcome | 'none';
  /** From 0 to 1. */
  readonly strength: number;
  readonly summary: string;
  /** The mid when the signal was raised. */
  readonly mid: number | undefined;
  readonly atMs: number;
}

export interface TradeView {
  readonly atMs: number;
  readonly price: number;
  readonly size: number;
}

export interface QuotedMarket {
  readonly market: MarketView;
  readonly book: BookView;
}

/** The same question at the other venue, as a person has confirmed. */
export interface TwinView extends QuotedMarket {
  /** Its YES is this market's NO. */
  readonly inverted: boolean;
  /** False when the desk only follows prices at either venue, and so cannot hedge one with the other. */
  readonly tradable: boolean;
}

export interface SportsbookView {
  /** That this market pays YES, with the bookmakers' margin taken out. */
  readonly probability: number;
  readonly atMs: number;
}

export interface SeriesPoint {
  /** When the value became known, not the time that it speaks of. */
  readonly atMs: number;
  readonly value: number;
}

export type ParameterValue = number | boolean | string;
export type ParameterValues = Readonly<Record<string, ParameterValue>>;

/** Its default fixes its type. */
export interface Parameter {
  readonly default: ParameterValue;
  readonly about?: string | undefined;
  readonly min?: number | undefined;
  readonly max?: number | undefined;
  readonly integer?: boolean | undefined;
  /** The only strings that it may be. */
  readonly options?: readonly string[] | undefined;
}
export type Parameters = Readonly<Record<string, Parameter>>;

type Widened<Value> = Value extends number ? number : Value extends boolean ? boolean : string;
type ValuesOf<Declared extends Parameters> = {
  readonly [Name in keyof Declared]: Declared[Name] extends { options: readonly (infer Option)[] }
    ? Option
    : Widened<Declared[Name]['default']>;
};

export interface PricingInput<Params = ParameterValues> extends QuotedMarket {
  readonly params: Params;
  /** The last few, oldest first. */
  readonly trades: readonly TradeView[];
  /** Oldest first. The last may be unfinished. */
  readonly candles: readonly CandleView[];
  /** The other open markets of its event, at its venue. */
  readonly related: readonly QuotedMarket[];
  readonly twin: TwinView | undefined;
  readonly sportsbook: SportsbookView | undefined;
  /** Oldest first. */
  readonly signals: readonly SignalView[];
  /** Your own data by name, oldest first: the points about this market, its event, or no market. */
  readonly series: Readonly<Record<string, readonly SeriesPoint[] | undefined>>;
  /** Contracts held. */
  readonly position: { readonly yes: number; readonly no: number };
  readonly now: number;
}

export interface Forecast {
  /** That the market pays YES, from 0 to 1. */
  readonly probability: number;
  /** For the person who is asked to approve the order. */
  readonly reason: string;
  /** The signal that the forecast relies on most. */
  readonly signalId?: string | undefined;
}

export interface BasketLeg {
  /** The id of the market itself, of its twin, or of a related market. */
  readonly market: string;
  readonly outcome: Outcome;
  /** The worst price to pay, in the outcome's own terms. */
  readonly price: number;
}

/** Purchases that only make sense together. The desk buys the same number of contracts in each leg. */
export interface Basket {
  readonly legs: readonly BasketLeg[];
  /** The least that one contract of every leg pays together. One dollar when left out. */
  readonly payout?: number | undefined;
  readonly reason: string;
}

export interface Strategy<Declared extends Parameters = Parameters> {
  readonly name: string;
  /** Your own label for a change in how it prices. */
  readonly version?: string | undefined;
  readonly params?: Declared | undefined;
  /** Gives undefined when it has no opinion. */
  price(input: PricingInput<ValuesOf<Declared>>): Forecast | Basket | undefined;
}

/** Gives a strategy file its types. */
export function defineStrategy<const Declared extends Parameters = Record<never, never>>(
  strategy: Strategy<Declared>,
): Strategy<Declared> {
  return strategy;
}

/** What a taker pays on one contract at a price, before the venue's rounding. */
export function takerFee({ takerFeeRate, feeExponent }: MarketView, price: number): number {
  return takerFeeRate * (price * (1 - price)) ** feeExponent;
}
