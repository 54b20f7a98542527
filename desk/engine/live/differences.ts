import type { Cash, Size } from '#base/money/index.ts';
import type { Holdings } from '#connectors/venue/connection.ts';
import type { Outcome } from '#markets/order.ts';

/** One figure on which the ledger and the venue disagree. */
export type Difference =
  | { readonly kind: 'cash'; readonly ours: Cash; readonly theirs: Cash }
  | {
      readonly kind: 'position';
      readonly marketId: string;
      readonly outcome: Outcome;
      readonly ours: Size;
      readonly theirs: Size;
    };

export function differencesBetween(ours: Holdings, theirs: Holdings, dust: Size): Difference[] {
  const sizes = new Map<string, Difference & { kind: 'position' }>();
  for (const [side, { positions }] of [
    ['ours', ours],
    ['theirs', theirs],
  ] as const) {
    for (const { marketId, outcome, size } of positions) {
      const key = `${outcome} ${marketId}`;
      sizes.set(key, {
        kind: 'position',
        marketId,
        outcome,
        ours: 0,
        theirs: 0,
        ...sizes.get(key),
        [side]: size,
      });
    }
  }
  const positions = [...sizes.values()].filter((each) => Math.abs(each.ours - each.theirs) > dust);
  return ours.cash === theirs.cash
    ? positions
    : [{ kind: 'cash', ours: ours.cash, theirs: theirs.cash }, ...positions];
}

/** Trading moves both sides alike, so a real difference keeps its amount while a lagging read does not. */
function identityOf(difference: Difference): string {
  const place = difference.kind === 'cash' ? 'cash' : `${difference.outcome} ${difference.marketId}`;
  return `${place} ${difference.theirs - difference.ours}`;
}

/** Tells a difference that lasts from one that is only the venue's reads trailing its writes. */
export class LastingDifferences {
  #firstSeenAtMs = new Map<string, number>();

  /** `readAtMs` is when the read began, and `nowMs` when it was compared. */
  sift(differences: readonly Difference[], lagMs: number, readAtMs: number, nowMs: number): Difference[] {
    const before = this.#firstSeenAtMs;
    this.#firstSeenAtMs = new Map(differences.map(identityOf).map((key) => [key, before.get(key) ?? nowMs]));
    return differences.filter((each) => readAtMs - this.#firstSeenAtMs.get(identityOf(each))! > lagMs);
  }
}
