import type { GapEvent } from '#markets/events.ts';
import { isFields, type Fields } from '../frames/fields.ts';

/**
 * Notices lost book messages. `seq` counts across all the markets of a subscription, so it is followed only
 * from the subscription's acknowledgement: one market's messages, taken alone, jump without any loss.
 */
export class BookSequence {
  #sid: unknown;
  #seq: number | undefined;
  readonly #marketIds = new Set<string>();

  get isFollowed(): boolean {
    return this.#sid !== undefined;
  }

  /** Makes a market's book one of those that a gap spoils. */
  include(marketId: string): void {
    this.#marketIds.add(marketId);
  }

  follow(frame: Fields, atMs: number): GapEvent[] | undefined {
    const { seq, msg } = frame;
    if (frame.type === 'subscribed' && isFields(msg) && msg.channel === 'orderbook_delta') {
      this.#sid = msg.sid;
      this.#seq = undefined;
    }
    if (this.#sid === undefined || frame.sid !== this.#sid || typeof seq !== 'number') return undefined;

    const previous = this.#seq;
    this.#seq = seq;
    if (previous === undefined || seq === previous + 1) return undefined;
    const reason = `seq went from ${previous} to ${seq}, so messages are missing or repeated`;
    const gaps = [...this.#marketIds].map((marketId): GapEvent => ({ kind: 'gap', atMs, marketId, reason }));
    this.#marketIds.clear();
    return gaps;
  }
}
