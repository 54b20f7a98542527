import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readTime } from './times.ts';

const AT_MS = Date.UTC(2026, 2, 14, 15, 30, 9, 125);

test.each([
  AT_MS,
  AT_MS / 1000,
  AT_MS * 1000,
  String(AT_MS),
  '2026-03-14T15:30:09.125833Z',
  '2026-03-14T15:30:09.125833999Z',
  '2026-03-14T10:30:09.125-05:00',
])('%j is read', (value) => {
  expect(readTime('ts', value)).toBe(AT_MS);
});

test.each([
  0,
  -1,
  '',
  'soon',
  null,
  {},
  '2026-03-14T15:30:09',
  '2026-03-14T15:30:61Z',
  '1999-12-31T00:00:00Z',
])('%j is not', (value) => {
  expect(() => readTime('ts', value)).toThrow(/^ts is .* but should be a Unix time/);
});

test('times agree with Date.parse, whatever was read before them', async () => {
  const times = fc.array(fc.integer({ min: AT_MS, max: AT_MS + 180_000 }));
  await fc.assert(
    fc.property(times, (list) => {
      expect(list.map((atMs) => readTime('ts', new Date(atMs).toISOString()))).toEqual(list);
    }),
    { seed: 1 },
  );
});
