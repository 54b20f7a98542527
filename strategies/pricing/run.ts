import type { ParameterValues, Strategy } from '../strategy.ts';
import { describeValue, oneLine } from '../wording.ts';
import { answerOrFault, TEXT_LENGTH_MAX, type Answer } from './answer.ts';
import type { Known } from './input.ts';
import { defaultsOf } from './parameters.ts';

export interface PricingFailure {
  readonly kind: 'error';
  readonly code: 'threw' | 'bad_answer' | 'hung' | 'crashed';
  readonly message: string;
}

export type PricingResult = Answer | PricingFailure;

/** `what` goes on from the strategy's name, such as "threw an error". */
export function pricingFailure(
  name: string,
  { market }: Known,
  code: PricingFailure['code'],
  what: string,
): PricingFailure {
  const message = `Pricing ${market.id}, the strategy "${name}" ${what}`;
  return { kind: 'error', code, message: oneLine(message, TEXT_LENGTH_MAX) };
}

/** Never throws, whatever the strategy does. It cannot stop one that hangs. */
export function runStrategy(
  strategy: Strategy,
  known: Known,
  params: ParameterValues = defaultsOf(strategy.params),
): PricingResult {
  try {
    const answer = answerOrFault(strategy.price({ ...known, params }), known);
    return typeof answer === 'string' ? pricingFailure(strategy.name, known, 'bad_answer', answer) : answer;
  } catch (error) {
    return pricingFailure(strategy.name, known, 'threw', `threw ${describeValue(error)}`);
  }
}
