import type { Outcome } from '#markets/order.ts';
import { quoted, Unreadable } from '../frames/fields.ts';

export type TokenPair = Partial<Record<Outcome, string>>;

/** Which of each market's two tokens is YES. Book frames never say. */
export class TokenPairs {
  readonly #pairs = new Map<string, TokenPair>();

  has(marketId: string): boolean {
    return this.#pairs.has(marketId);
  }

  /** One token is enough: the next different one that appears is the other. */
  set(marketId: string, pair: TokenPair): void {
    this.#pairs.set(marketId, { ...pair });
  }

  outcomeOf(marketId: string, token: string): Outcome {
    const pair = this.#pairs.get(marketId);
    if (pair?.yes === token) return 'yes';
    if (pair?.no === token) return 'no';
    if (!pair || (pair.yes !== undefined && pair.no !== undefined)) {
      throw new Unreadable(`token ${quoted(token)} is neither the YES nor the NO token of ${marketId}`);
    }
    const outcome = pair.yes === undefined ? 'yes' : 'no';
    pair[outcome] = token;
    return outcome;
  }
}
