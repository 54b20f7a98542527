import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Doorbell } from './doorbell.ts';
import { createLog } from './log.ts';
import { pause, repeat } from './repeat.ts';

const log = createLog('silent');
beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('a chore runs at once and after each pause, however it fails', async () => {
  const chore = vi.fn().mockRejectedValueOnce(new Error('later'));
  chore.mockImplementationOnce(() => {
    throw new Error('at once');
  });
  const repeating = repeat(log, 'chore', 100, chore);
  await vi.advanceTimersByTimeAsync(299);
  expect(chore).toHaveBeenCalledTimes(3);
  await repeating.stop();
  await vi.advanceTimersByTimeAsync(1_000);
  expect(chore).toHaveBeenCalledTimes(3);
});

test('hurrying a chore that is under way runs it once more, and stopping waits for it', async () => {
  const events: string[] = [];
  const repeating = repeat(log, 'chore', 1_000, async () => {
    events.push('start');
    await new Promise((resolve) => setTimeout(resolve, 10));
    events.push('end');
  });
  repeating.hurry();
  repeating.hurry();
  await vi.advanceTimersByTimeAsync(15);
  const stopped = repeating.stop().then(() => events.push('stopped'));
  await vi.advanceTimersByTimeAsync(10);
  await stopped;
  expect(events).toEqual(['start', 'end', 'start', 'end', 'stopped']);
});

test('a doorbell keeps one ring for a sleeper who comes later', async () => {
  const doorbell = new Doorbell();
  doorbell.ring();
  doorbell.ring();
  expect(await doorbell.wait(100)).toBe(true);
  const second = doorbell.wait(100);
  await vi.advanceTimersByTimeAsync(100);
  expect(await second).toBe(false);
});

test('a pause ends quietly on its signal', () =>
  expect(pause(3_600_000, AbortSignal.abort())).resolves.toBeUndefined());
