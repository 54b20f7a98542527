import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { TimeSorter } from './time-sorter.ts';

test('any records come back as a stable sort gives them, from memory or from several runs, and twice', async () => {
  const keys = fc.array(fc.nat(40), { maxLength: 1_500, size: 'max' });
  await fc.assert(
    fc.property(keys, fc.constantFrom(1, 7, 256, 300, 5_000), (times, recordsPerRun) => {
      const records = times.map((time, index) => [time, index]);
      const sorter = new TimeSorter(2, recordsPerRun);
      for (const record of records) sorter.add(record);
      const read = () => Array.from(sorter.sorted(), (record) => record.join()).join(' ');
      const expected = records.toSorted((a, b) => a[0] - b[0]).join(' ');
      expect([read(), read()]).toEqual([expected, expected]);
      sorter.close();
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('a temporary folder that cannot be written is named', ({ onTestFinished }) => {
  vi.stubEnv('TMPDIR', '/no/such/folder');
  onTestFinished(() => void vi.unstubAllEnvs());
  const sorter = new TimeSorter(1, 1);
  sorter.add([1]);
  expect(() => sorter.add([2])).toThrow(/\/no\/such\/folder, which cannot be written .* set TMPDIR/);
});
