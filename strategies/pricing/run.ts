import type { Forecast, PricingInput, Strategy } from '../strategy.ts';
import { oneLine } from '../wording.ts';

const TEXT_LENGTH_MAX = 500;

export type PricingResult =
  | { readonly kind: 'forecast'; readonly forecast: Forecast }
  | { readonly kind: 'no_opinion' }
  | { readonly kind: 'error'; readonly code: 'threw' | 'bad_answer'; readonly message: string };

/** Never throws, whatever the strategy does. It cannot stop one that hangs. */
export function runStrategy(strategy: Strategy, input: PricingInput): PricingResult {
  const failure = (code: 'threw' | 'bad_answer', what: string): PricingResult => {
    const message = `Pricing ${input.market.id}, the strategy "${strategy.name}" ${what}`;
    return { kind: 'error', code, message: oneLine(message, TEXT_LENGTH_MAX) };
  };
  try {
    const answer: unknown = strategy.price(input);
    if (answer === undefined || answer === null) return { kind: 'no_opinion' };
    const forecast = forecastOrFault(answer, input);
    return typeof forecast === 'string' ? failure('bad_answer', forecast) : { kind: 'forecast', forecast };
  } catch (error) {
    return failure('threw', `threw ${describe(error)}`);
  }
}

function forecastOrFault(answer: NonNullable<unknown>, { signals }: PricingInput): Forecast | string {
  if (answer instanceof Promise) {
    // Left alone, a rejection would end the process.
    answer.catch(() => undefined);
    return 'returned a promise. price() cannot be async.';
  }
  if (typeof answer !== 'object') {
    return `returned ${describe(answer)}. Return { probability, reason }, or undefined for no opinion.`;
  }
  const { probability, reason, signalId }: Partial<Record<keyof Forecast, unknown>> = answer;
  if (typeof probability !== 'number' || !(probability >= 0 && probability <= 1)) {
    return `gave the probability ${describe(probability)}. It must be a number from 0 to 1.`;
  }
  const line = typeof reason === 'string' ? oneLine(reason, TEXT_LENGTH_MAX) : '';
  if (line === '') return 'gave no reason. A forecast needs a sentence that explains it.';
  if (signalId === undefined) return { probability, reason: line };
  const signal = signals.find(({ id }) => id === signalId);
  if (!signal) return `named the signal ${describe(signalId)}, which is not one that it was given.`;
  return { probability, reason: line, signalId: signal.id };
}

function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  try {
    return String(value);
  } catch {
    return 'a value that cannot be shown';
  }
}
