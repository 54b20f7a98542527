import type { BookEvent, LevelEvent, SettledEvent, StatusEvent, TradeEvent } from '#markets/events.ts';
import type { Market } from '#markets/market.ts';

/** A frame tells only some of a market's terms. Whoever holds the rest turns this into a `listed` event. */
export interface TermsEvent {
  readonly kind: 'terms';
  readonly atMs: number;
  readonly marketId: string;
  readonly terms: Partial<Omit<Market, 'id' | 'venue'>>;
}

export type FrameEvent = BookEvent | TradeEvent | StatusEvent | SettledEvent | TermsEvent;

/** Reads one connection's parsed frames, in order. A frame that it cannot read throws `Unreadable`. */
export interface FrameMapper {
  /** A quicker `JSON.parse` for the venue's frames, where there is one. */
  readonly parse?: (text: string) => unknown;
  /**
   * A short cut from the text of the commonest frame to its one event, stamped with the venue's time or else
   * `notBeforeMs`. It gives nothing for any text that has to go the long way.
   */
  mapText?(text: string, notBeforeMs: number): LevelEvent | undefined;
  /** The venue's time for the frame, where it gives one. */
  timeOf(frame: unknown): number | undefined;
  /** The frame's events, all stamped `atMs`. A frame of an unknown type has none. */
  map(frame: unknown, atMs: number): FrameEvent[];
}
