import type { Cash } from '#base/money/index.ts';
import { Totals } from './totals.ts';

/**
 * Sums markets' worst cases under labels, such as a category or the strategies that have staked in a market.
 * It grants no offset between markets, and a market with two labels counts whole under each.
 */
export class Attribution {
  readonly totals = new Totals();
  readonly #markets = new Map<string, { loss: Cash; readonly labels: Set<string> }>();

  label(marketId: string, label: string | undefined): void {
    const market = this.#markets.get(marketId);
    if (!market || label === undefined || market.labels.has(label)) return;
    market.labels.add(label);
    this.totals.add(label, market.loss);
  }

  set(marketId: string, loss: Cash): void {
    const market = this.#markets.get(marketId) ?? { loss: 0, labels: new Set() };
    for (const label of market.labels) this.totals.add(label, loss - market.loss);
    market.loss = loss;
    this.#markets.set(marketId, market);
  }

  /** Once nothing is staked there, a market's labels are forgotten. */
  remove(marketId: string): void {
    this.set(marketId, 0);
    this.#markets.delete(marketId);
  }

  /** A label's total now, and what it would be if this market had the label and this loss. */
  change(label: string, marketId: string, loss: Cash): { before: Cash; after: Cash } {
    const before = this.totals.of(label);
    const market = this.#markets.get(marketId);
    return { before, after: before + loss - (market?.labels.has(label) ? market.loss : 0) };
  }
}
