import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { readForecastFile, readSeriesFile } from './index.ts';
import { fileWith, folderWith } from './recordings.fixtures.ts';

const NOON_MS = Date.UTC(2026, 2, 14, 12);
const upload = (text) => ({ name: 'highs.csv', bytes: Buffer.from(text) });

test("a series is sorted, keeps every digit, and takes its file's name for want of its own", async () => {
  const text = `time,value,name,market,event
2026-03-14T13:00:00Z,0.123456789,,kalshi:RAIN,
2026-03-14T12:00:00Z,-1200.5,low,,SKY
2026-03-14T14:00:00Z,,low,,`;
  const saved = `\uFEFFHighs\r\n\r\nTime;Value;Name;Market;Event\r\n14.03.2026 13:00;0,123456789;;kalshi:RAIN;\r\n14.03.2026 12:00;(1.200,5);low;;SKY\r\n`;
  for (const source of [fileWith(text, 'highs.csv'), upload(saved), upload(gzipSync(text))]) {
    expect((await readSeriesFile(source)).rows).toEqual([
      { atMs: NOON_MS, name: 'low', value: -1200.5, eventId: 'SKY' },
      { atMs: NOON_MS + 3_600_000, name: 'highs', value: 0.123456789, marketId: 'kalshi:RAIN' },
    ]);
  }
});

test('a value with only a date is known when that day ends', async () => {
  const { rows } = await readSeriesFile(upload('date,high\n2026-03-14,71\n'), { map: { value: 'high' } });
  expect(rows).toEqual([{ atMs: Date.UTC(2026, 2, 15) - 1, name: 'highs', value: 71 }]);
});

test.each([
  ['time,market,probability,reason\n2026-03-14T12:00:00Z,kalshi:RAIN,0.62,Clouds\n2026-03-15,kalshi:RAIN,,'],
  ['Timestamp;Ticker;Prob;Reason\n14/03/2026 12:00;RAIN;62%;Clouds'],
  ['time,ticker,Probability (%),reason\n1773489600,RAIN,62,Clouds'],
  ['{"time":"2026-03-14T12:00:00Z","market":"kalshi:RAIN","probability":0.62,"reason":"Clouds"}'],
])('%j is the same forecast', async (text) => {
  expect((await readForecastFile(upload(text))).rows).toEqual([
    { atMs: NOON_MS, marketId: 'kalshi:RAIN', probability: 0.62, reason: 'Clouds' },
  ]);
});

test.each([
  [
    'time,market,probability\n2026-03-14,kalshi:A,1.2',
    'highs.csv, line 2: probability is "1.2", but should be from 0 to 1',
  ],
  ['time,market,probability\n2026-03-14,kalshi:A,NaN', 'line 2: probability is "NaN"'],
  ['time,market,probability\n2026-03-14,,0.5', 'line 2: the row names no market'],
  [
    'time,market,probability\n03/04/2026,kalshi:A,0.5',
    'line 2: time is "03/04/2026", which may have the day',
  ],
  ['time,market,chance\n2026-03-14,kalshi:A,0.5', 'has no probability column, only time, market, chance'],
  ['time,market,probability\n', 'it is empty'],
  ['', 'it is empty'],
])('the forecasts %j are refused', async (text, problem) => {
  await expect(readForecastFile(upload(text))).rejects.toThrow(problem);
});

test('so is a path that is no file', async () => {
  await expect(readSeriesFile(folderWith({}))).rejects.toThrow('it is a folder');
  await expect(readSeriesFile('/no/such.csv')).rejects.toThrow('/no/such.csv: it cannot be read');
});
