import { mulDiv, type Cash, type Size } from '#base/money/index.ts';
import type { Pairs } from './pairs.ts';
import { Totals } from './totals.ts';

export const APPROVAL_WINDOW_MS = 24 * 3_600_000;

/** An order that the gate accepted without a person. */
export interface TallyEntry {
  readonly eventId: string;
  readonly atMs: number;
  readonly newRisk: Cash;
  readonly size: Size;
  readonly filled: Size;
  readonly ended: boolean;
}

/** An ended order gives back the part that did not fill. */
function countedRisk({ newRisk, size, filled, ended }: TallyEntry): Cash {
  return ended ? mulDiv(newRisk, Math.min(filled, size), size, 'up') : newRisk;
}

/** New risk taken without a person over a rolling 24 hours. The clock must never step back. */
export class UnapprovedTally {
  readonly #entries = new Map<string, TallyEntry>();
  readonly #byEvent = new Totals();
  readonly #pairs: Pairs;
  #oldestLapsesAtMs = Infinity;

  constructor(pairs: Pairs) {
    this.#pairs = pairs;
  }

  at(nowMs: number, eventId: string): { readonly event: Cash; readonly desk: Cash } {
    if (nowMs >= this.#oldestLapsesAtMs) this.#dropLapsed(nowMs);
    return { event: this.#pairs.sum(eventId, this.#byEvent), desk: this.#byEvent.all };
  }

  has(orderId: string): boolean {
    return this.#entries.has(orderId);
  }

  /** Oldest first. */
  add(orderId: string, entry: TallyEntry): void {
    if (entry.newRisk === 0) return;
    this.#entries.set(orderId, entry);
    this.#byEvent.add(entry.eventId, countedRisk(entry));
    this.#oldestLapsesAtMs = Math.min(this.#oldestLapsesAtMs, entry.atMs + APPROVAL_WINDOW_MS);
  }

  remove(orderId: string): void {
    this.#change(orderId, (entry) => ({ ...entry, newRisk: 0 }));
    this.#entries.delete(orderId);
  }

  /** A fill that lands after its order ended counts again. */
  fill(orderId: string, size: Size): void {
    this.#change(orderId, (entry) => ({ ...entry, filled: entry.filled + size }));
  }

  end(orderId: string): void {
    this.#change(orderId, (entry) => ({ ...entry, ended: true }));
  }

  #change(orderId: string, change: (entry: TallyEntry) => TallyEntry): void {
    const before = this.#entries.get(orderId);
    if (!before) return;
    const after = change(before);
    this.#entries.set(orderId, after);
    this.#byEvent.add(before.eventId, countedRisk(after) - countedRisk(before));
  }

  #dropLapsed(nowMs: number): void {
    for (const [orderId, entry] of this.#entries) {
      this.#oldestLapsesAtMs = entry.atMs + APPROVAL_WINDOW_MS;
      if (nowMs < this.#oldestLapsesAtMs) return;
      this.#entries.delete(orderId);
      this.#byEvent.add(entry.eventId, -countedRisk(entry));
    }
    this.#oldestLapsesAtMs = Infinity;
  }
}
