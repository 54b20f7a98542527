import { ONE } from '#base/money/index.ts';
import type { SnapshotEvent } from '#markets/events.ts';
import { isFields, Unreadable } from '../../frames/fields.ts';
import { KalshiFrameMapper } from '../../kalshi/socket-frames.ts';
import type { Emit, Format } from './format.ts';
import { framesAmong, readFrames } from './json-lines.ts';
import { findUseYesPrice } from './kalshi-prices.ts';

const TYPES: readonly unknown[] = ['subscribed', 'orderbook_snapshot', 'orderbook_delta', 'trade', 'ticker'];

const isKalshiFrame = (frame: unknown): boolean =>
  isFields(frame) && TYPES.includes(frame.type) && isFields(frame.msg);

export const kalshiSocket: Format = (file, opening) => {
  if (!framesAmong(opening).some(isKalshiFrame)) return undefined;
  let useYesPrice: boolean | undefined;
  return {
    file,
    async *read(context, emit) {
      useYesPrice ??= await findUseYesPrice(file, context);
      const emitChecked: Emit = (events, atMs, line) => {
        for (const event of events) if (event.kind === 'snapshot') checkPrices(event, useYesPrice === true);
        emit(events, atMs, line);
      };
      yield* readFrames(file, new KalshiFrameMapper({ useYesPrice }), emitChecked, context);
    },
  };
};

/** Catches a flag that was stated wrongly, or that changed when the recorder reconnected. */
function checkPrices({ bids, asks }: SnapshotEvent, useYesPrice: boolean): void {
  const bid = Math.max(...bids.map(([price]) => price));
  if (asks.some(([price]) => price < bid) && asks.every(([price]) => ONE - price > bid)) {
    const problem = `this book is crossed with use_yes_price ${useYesPrice} and sound with ${!useYesPrice}`;
    throw new Unreadable(`${problem}. Correct the stated value, or split the file where it changes`);
  }
}
