import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Refresher } from './refresher.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function slowReads() {
  const answers: (() => void)[] = [];
  const refresher = new Refresher(() => new Promise((resolve) => answers.push(resolve)), 400);
  return { refresher, answers };
}

test('a burst of changes during a read causes one more, after the answer and the rest', async () => {
  const { refresher, answers } = slowReads();
  for (let count = 0; count < 50; count++) refresher.request();
  await vi.advanceTimersByTimeAsync(5_000);
  expect(answers).toHaveLength(1);

  answers[0]!();
  await vi.advanceTimersByTimeAsync(399);
  expect(answers).toHaveLength(1);
  await vi.advanceTimersByTimeAsync(1);
  expect(answers).toHaveLength(2);

  answers[1]!();
  await vi.advanceTimersByTimeAsync(5_000);
  expect(answers).toHaveLength(2);
  refresher.request();
  expect(answers).toHaveLength(3);
});

test('nothing is read once it has stopped', async () => {
  const { refresher, answers } = slowReads();
  refresher.request();
  refresher.request();
  refresher.stop();
  answers[0]!();
  await vi.advanceTimersByTimeAsync(5_000);
  refresher.request();
  expect(answers).toHaveLength(1);
});
