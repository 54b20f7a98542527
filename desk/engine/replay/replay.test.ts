import { expect, test } from 'vitest';
import { Replay } from './replay.ts';

const MINUTE = 60_000;

function replayOf(times: number[], failure?: Error) {
  async function* feed() {
    for (const atMs of times) yield [{ kind: 'gap', atMs, marketId: 'kalshi:A', reason: '' } as const];
    if (failure) throw failure;
  }
  const replay = new Replay(feed());
  const played: number[] = [];
  const play = (event) => void played.push(event.atMs);
  const stepAt = async (wallTimes: number[], pace = {}) => {
    for (const wallMs of wallTimes)
      await replay.step(wallMs, { speed: 1, skipAfterWallMs: 3_000, ...pace }, play);
  };
  return { replay, played, play, stepAt };
}

test('the clock starts at the first event and runs at the chosen speed', async () => {
  const { replay, played, stepAt } = replayOf([5_000, 6_000, 66_000]);
  await stepAt([100, 600], { speed: 60 });
  expect([played, replay.clockMs]).toEqual([[5_000, 6_000], 35_000]);
});

test('a long quiet stretch is skipped after three seconds, a short one is not, and none is while slowed', async () => {
  const seconds = [0, 1_000, 2_000, 3_000];
  const long = replayOf([0, 5 * MINUTE, 99 * MINUTE]);
  await long.stepAt(seconds.slice(0, 3));
  expect(long.replay.clockMs).toBe(2_000);
  await long.stepAt([3_000]);
  expect(long.replay.clockMs).toBe(5 * MINUTE);

  const short = replayOf([0, 4 * MINUTE]);
  await short.stepAt(seconds);
  const slowed = replayOf([0, 60 * MINUTE]);
  await slowed.stepAt(seconds, { skipAfterWallMs: Infinity });
  expect([short.replay.clockMs, slowed.replay.clockMs]).toEqual([3_000, 3_000]);
});

test('a process that was suspended does not leap ahead', async () => {
  const { replay, stepAt } = replayOf([0, 4 * MINUTE]);
  await stepAt([0, 3 * MINUTE]);
  expect(replay.clockMs).toBe(1_000);
});

test('a step that cannot keep up stops its clock at a whole millisecond of events', async () => {
  const times = Array.from({ length: 9_000 }, (_, index) => Math.floor(index / 7));
  const { replay, played, stepAt } = replayOf(times);
  await stepAt([0, 1_000], { speed: 1_000 });
  expect(played.length).toBeLessThan(times.length);
  expect(played).toEqual(times.filter((atMs) => atMs <= replay.clockMs!));
});

test('catching up gives every event to the stored clock, and playing goes on from the next', async () => {
  const { replay, played, play, stepAt } = replayOf([0, 500, 500, 900, 5_000]);
  expect(await replay.catchUp(500, play)).toBe(true);
  expect(played.splice(0)).toEqual([0, 500, 500]);
  await stepAt([0, 400]);
  expect(played).toEqual([900]);
});

test('the clock stops at the last event, and a broken feed says why', async () => {
  const whole = replayOf([0, 10]);
  const broken = replayOf([0, 10], new Error('line 3 is cut off'));
  for (const { stepAt } of [whole, broken]) await stepAt([0, 1_000, 2_000]);
  expect([whole.replay.ending, whole.replay.clockMs]).toEqual([{ status: 'ended' }, 10]);
  expect(broken.replay.ending).toEqual({ status: 'failed', fault: 'line 3 is cut off' });
});
