import { expect, test } from 'vitest';
import { marketWithDefaults } from '#markets/market.ts';
import { eventsIn, fileWith } from '../recordings/recordings.fixtures.ts';
import { LiveTape } from './live-tape.ts';

const T0 = Date.parse('2026-03-14T12:00:00Z');
const marketId = 'kalshi:RAIN';
const snapshot = { kind: 'snapshot', bids: [[400_000, 10]], asks: [], sampled: false };
const delta = (size) => ({ kind: 'delta', side: 'bid', price: 400_000, size });

/** What replays after the market's listing, as `kind@second`. */
async function replayed(...timed) {
  let text = '';
  const tape = new LiveTape((line) => (text += line), T0);
  tape.take({ kind: 'listed', atMs: T0, marketId, market: marketWithDefaults(marketId, 'kalshi') });
  for (const [second, event] of timed) tape.take({ ...event, marketId, atMs: T0 + second * 1_000 });
  const events = await eventsIn(fileWith(text));
  return events.slice(2).map(({ kind, atMs }) => `${kind}@${(atMs - T0) / 1_000}`);
}

test('changes that cannot be applied become one gap, which lasts until a snapshot', async () => {
  const events = [delta(1), snapshot, delta(-11), delta(1), snapshot, delta(-10)];
  expect(await replayed(...events.entries())).toEqual(['snapshot@1', 'gap@2', 'snapshot@4', 'delta@5']);
});

test('a clock that is set back is held', async () => {
  expect(await replayed([9, snapshot], [3, delta(1)])).toEqual(['snapshot@9', 'delta@9']);
});

test('a sleep is a gap from its start', async () => {
  const events = await replayed([1, snapshot], [600, delta(1)], [601, snapshot]);
  expect(events).toEqual(['snapshot@1', 'gap@1', 'snapshot@601']);
});
