import { expect, onTestFinished, test } from 'vitest';
import { createLog } from '#base/log.ts';
import { eventsIn, fileWith } from '../recordings/recordings.fixtures.ts';
import { startPolymarketSimulator } from '../simulators/polymarket/index.ts';
import { Follower } from './follower.ts';
import { LiveTape } from './live-tape.ts';
import { openSource } from './source.ts';

async function followOne() {
  const stack = new AsyncDisposableStack();
  onTestFinished(() => stack.disposeAsync());
  const { url, control } = stack.adopt(await startPolymarketSimulator({ moving: false }), (sim) =>
    sim.close(),
  );
  let text = '';
  const tape = new LiveTape((line) => (text += line), Date.now());
  const job = { signal: new AbortController().signal, log: createLog('silent') };
  const source = { venue: 'polymarket', access: { endpoint: url } };
  const { markets } = await openSource(source, job, stack, (events) =>
    events.forEach((event) => tape.take(event)),
  );
  const { marketId } = control.markets().find(({ status }) => status === 'open');
  const follower = new Follower(markets, tape);
  // A book comes once for each of its two tokens.
  const kinds = async () =>
    (await eventsIn(fileWith(text)))
      .map(({ kind }) => kind)
      .filter((kind, index, all) => kind !== 'status' && kind !== all[index - 1]);

  await follower.select(await markets.lookUp([marketId]));
  await expect.poll(kinds).toEqual(['listed', 'snapshot']);
  return { control, marketId, tape, follower, kinds };
}

test('a market that leaves the selection loses its book, and still gets its result', async () => {
  const { control, marketId, follower, kinds } = await followOne();
  await follower.select([]);
  control.settle(marketId, '1');
  await follower.select([]);
  await expect.poll(kinds).toEqual(['listed', 'snapshot', 'gap', 'settled']);
});

test('after a sleep, a restart brings the book back', async () => {
  const { tape, follower, kinds } = await followOne();
  tape.advanceTo(Date.now() + 600_000);
  follower.restart();
  await expect.poll(kinds).toEqual(['listed', 'snapshot', 'gap', 'snapshot']);
});
