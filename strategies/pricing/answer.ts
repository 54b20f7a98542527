import { outcomes } from '#markets/order.ts';
import type { Basket, BasketLeg, Forecast } from '../strategy.ts';
import { describeValue, oneLine } from '../wording.ts';
import type { Known } from './input.ts';

export const TEXT_LENGTH_MAX = 500;
export const BASKET_LEGS_MAX = 10;

export type Answer =
  | { readonly kind: 'forecast'; readonly forecast: Forecast }
  | { readonly kind: 'basket'; readonly basket: Basket & { readonly payout: number } }
  | { readonly kind: 'no_opinion' };

type Untrusted<Shape> = Partial<Record<keyof Shape, unknown>>;

/** What a strategy returned, with only the fields that count, or a phrase that says what is wrong with it. */
export function answerOrFault(answer: unknown, known: Known): Answer | string {
  if (answer === undefined || answer === null) return { kind: 'no_opinion' };
  if (answer instanceof Promise) {
    // Left alone, a rejection would end the process.
    answer.catch(() => undefined);
    return 'returned a promise. price() cannot be async.';
  }
  if (typeof answer !== 'object') {
    return `returned ${describeValue(answer)}. Return { probability, reason }, or undefined for no opinion.`;
  }
  const { reason }: Untrusted<Forecast> = answer;
  const line = typeof reason === 'string' ? oneLine(reason, TEXT_LENGTH_MAX) : '';
  const found = 'legs' in answer ? basketOrFault(answer, line, known) : forecastOrFault(answer, line, known);
  return typeof found !== 'string' && line === ''
    ? 'gave no reason. A forecast needs a sentence that explains it.'
    : found;
}

function forecastOrFault(
  { probability, signalId }: Untrusted<Forecast>,
  reason: string,
  { signals }: Known,
): Answer | string {
  if (typeof probability !== 'number' || !(probability >= 0 && probability <= 1)) {
    return `gave the probability ${describeValue(probability)}. It must be a number from 0 to 1.`;
  }
  if (signalId === undefined) return { kind: 'forecast', forecast: { probability, reason } };
  const signal = signals.find(({ id }) => id === signalId);
  if (!signal) return `named the signal ${describeValue(signalId)}, which is not one that it was given.`;
  return { kind: 'forecast', forecast: { probability, reason, signalId: signal.id } };
}

function basketOrFault(
  { legs, payout = 1 }: Untrusted<Basket>,
  reason: string,
  known: Known,
): Answer | string {
  if (!Array.isArray(legs) || legs.length < 2 || legs.length > BASKET_LEGS_MAX)
    return `gave a basket without a list of 2 to ${BASKET_LEGS_MAX} legs.`;
  if (typeof payout !== 'number' || !(payout > 0 && payout <= legs.length))
    return `gave the payout ${describeValue(payout)}. It must be above 0, and at most a dollar for each leg.`;

  const unused = new Set(
    [known, ...known.related, ...(known.twin ? [known.twin] : [])].map(({ market }) => market.id),
  );
  const checked: BasketLeg[] = [];
  for (const leg of legs as (Untrusted<BasketLeg> | undefined)[]) {
    const { market, outcome: side, price } = leg ?? {};
    const outcome = outcomes.find((each) => each === side);
    if (typeof market !== 'string' || !unused.delete(market))
      return `gave a leg in ${describeValue(market)}. Each leg needs its own market: this one, its twin or a related one.`;
    if (!outcome) return `gave a leg the outcome ${describeValue(side)}. It must be "yes" or "no".`;
    if (typeof price !== 'number' || !(price > 0 && price < 1))
      return `gave a leg the price ${describeValue(price)}. It must be a number between 0 and 1.`;
    checked.push({ market, outcome, price });
  }
  return { kind: 'basket', basket: { legs: checked, payout, reason } };
}
