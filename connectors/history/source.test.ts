import { expect, test } from 'vitest';
import { Refusal } from '#base/errors.ts';
import { withRetries } from './source.ts';

test.concurrent.each([
  ['unavailable', 1, 'read', 2],
  ['unavailable', Infinity, 'No.', 4],
  ['forbidden', 1, 'No.', 1],
])('a read that is %s %d times ends in %j after %i attempts', async (code, failures, outcome, attempts) => {
  let made = 0;
  const job = { signal: new AbortController().signal, note: () => {} };
  const read = () => (made++ < failures ? Promise.reject(new Refusal(code, 'No.')) : Promise.resolve('read'));
  expect([await withRetries(job, read).catch((error) => error.message), made]).toEqual([outcome, attempts]);
});
