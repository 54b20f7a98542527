import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { inspectRecordings } from '../index.ts';
import { booksIn, eventsIn, fileWith } from '../recordings.fixtures.ts';

const HEADER = 'time,market,bid,ask,bid_size,ask_size,title,event,result';
const table = (...rows) => fileWith([HEADER, ...rows].join('\n'));
const timesIn = async (...times) => {
  const events = await eventsIn(table(...times.map((time) => `"${time}",kalshi:A,0.4,0.45`)));
  return events.slice(1).map(({ atMs }) => new Date(atMs).toISOString());
};

const clean = `${HEADER}
2026-03-15T09:00:00Z,kalshi:RAIN,,,,,,,yes
2026-03-14T12:05:00Z,kalshi:RAIN,0.42,0.45,1500.5,,"Rain in Malmö, at noon?",SKY,
2026-03-14T12:00:00Z,kalshi:RAIN,0.41,1,1200,80,,,
`;

test('rows are sorted, a blank size is 100, and terms hold from the row that gives them', async () => {
  expect(await eventsIn(fileWith(clean))).toMatchObject([
    { kind: 'listed', market: { title: 'RAIN', eventId: 'kalshi:RAIN' } },
    { kind: 'snapshot', atMs: Date.UTC(2026, 2, 14, 12), bids: [[410_000, 1200e6]], asks: [], sampled: true },
    { kind: 'listed', market: { title: 'Rain in Malmö, at noon?', eventId: 'SKY', exclusive: false } },
    { kind: 'snapshot', bids: [[420_000, 1500.5e6]], asks: [[450_000, 100e6]] },
    { kind: 'settled', atMs: Date.UTC(2026, 2, 15, 9), payout: 1e6, source: 'recorded' },
  ]);
  expect(await booksIn(fileWith(clean))).toEqual({ 'kalshi:RAIN': '1500.5@0.42 | 100@0.45' });
  expect(await booksIn(fileWith(clean), 1)).toEqual({ 'kalshi:RAIN': '1200@0.41 |' });
});

const separatedBy = (delimiter) => clean.replace(/,(?! )/g, delimiter);
const european = separatedBy(';').replaceAll('.', ',');
test.each([
  ['a byte-order mark and CRLF', `\uFEFF${clean.replaceAll('\n', '\r\n')}`],
  ['CR alone', clean.replaceAll('\n', '\r')],
  ['gzip', gzipSync(clean)],
  ['NA for blanks, as R writes them', clean.replace(/,(?=,|$)/gm, ',NA')],
  ['UTF-16 and tabs', Buffer.from(`\uFEFF${separatedBy('\t')}`, 'utf16le')],
  ['big-endian UTF-16 with no mark', Buffer.from(clean, 'utf16le').swap16()],
  ['Windows-1252', Buffer.from(clean, 'latin1')],
  ['accents as separate characters', clean.normalize('NFD')],
  ['semicolons and decimal commas', european],
  ['thousands points', european.replace('1500,5', '1.500,5').replace('1200', '1.200')],
  ['thousands commas', clean.replace('1500.5', '"1,500.5"').replace('1200', '"1,200"')],
  ['thousands spaces', european.replace('1200', '1\u00a0200')],
  ['a title and blank rows', `sep=,\n"Quotes, March\n,,,\n${clean.replaceAll('\n', '\n\n,,,\n')}`],
  [
    'another header style',
    clean.replace(HEADER, '"Time", Market ,BID,Ask,Bid Size,askSize,Title,Event,Result'),
  ],
  ['headings that are wrapped', clean.replace('bid_size,ask_size', '"Bid\nSize","Ask\nSize"')],
  [
    'remarks in headings',
    clean.replace('bid_size', 'Bid Size (contracts)').replace('result', 'Result (yes/no)'),
  ],
  ['headings run together', clean.replace('bid_size,ask_size', 'BIDSIZE,ASKSIZE')],
  ['units in headings', clean.replace('time', 'Time (UTC)').replace(',bid,ask', ',Bid ($),Ask ($)')],
  ['a comment and a DOS ending', `${clean}# checked\n\x1a`],
  [
    'currencies',
    clean.replace('0.41,1', 'US$0.41, $ -  ').replace('0.42', '0.42 USD').replace('0.45', '45 Cents'),
  ],
  ['stray spaces in an id', clean.replace('kalshi:RAIN', 'Kalshi: RAIN\u200b')],
  ['a header that is repeated', `${clean}${HEADER}\n`],
  ['spaces after commas', separatedBy(', ')],
  ['floating-point noise', clean.replace('0.41', '0.41000000000000003').replace('0.42', '0.41999998')],
  ['exponents and units', clean.replace('0.41', '4.1E-01').replace('0.42', '$0.42').replace('0.45', '45¢')],
  ['capitals', clean.replace('yes', 'YES').replace('kalshi', 'Kalshi')],
  ['control characters', clean.replace('Rain in', '\u001b[32mRain\nin').replace('SKY', 'SKY\0')],
])('a file with %s reads the same', async (_, content) => {
  expect(await eventsIn(fileWith(content))).toEqual(await eventsIn(fileWith(clean)));
});

test.each([
  '2026-03-14 15:30',
  '2026-03-14T21:00:00.000+05:30',
  '2026-03-14 10:30:00-05',
  '2026/3/14 15:30:00 UTC',
  '14.03.2026 15:30',
  '14/03/2026 15:30',
  '3/14/26 3:30 PM',
  '14-Mar-26 15:30',
  'Sat, 14 Mar 2026 15:30:00 GMT',
  'March 14th, 2026 at 3:30 pm',
  '20260314T153000Z',
  '20260314 153000',
  '202603141530',
  '20260314 15:30:00',
  '2026-03-14 10:30:00 EST',
  '3/14/2026 11:30 AM EDT',
  '2026-03-14 11:30 ET',
  '2026-03-14 16:30 CET',
  '2026-03-14 16:30:00 +0100 CET',
  '2026-03-14T16:30:00+01:00[Europe/Berlin]',
  'Sat Mar 14 2026 11:30:00 GMT-0400 (Eastern Daylight Time)',
  'Sat Mar 14 15:30:00 2026',
  'Sat Mar 14 08:30:00 PDT 2026',
  '3/14/2026 3:30:00 p.m.',
  '3/14/2026 9 PM +05:30',
  '3:30 PM 3/14/2026',
  '14MAR2026:15:30:00',
  '2026-Mar-14 15:30',
  '14. 3. 2026 15.30',
  '14.03.2026 15.30.00',
  '03.14.2026 15:30',
  '14/03/2026 15h30',
  '2026年3月14日 15:30',
  '2026-03-14_15:30:00',
  '1773502200',
  '1773502200000',
  '1,773,502,200,000',
  '46095.6458333333',
])('%s is a time', async (time) => {
  expect(await timesIn(time)).toEqual(['2026-03-14T15:30:00.000Z']);
});

test('a later row shows how an earlier one is to be read', async () => {
  expect((await timesIn('03/04/2026', '03/14/2026'))[0]).toBe('2026-03-04T00:00:00.000Z');
  expect((await timesIn('03/04/2026', '14/04/2026'))[0]).toBe('2026-04-03T00:00:00.000Z');
  expect((await timesIn('03.04.2026'))[0]).toBe('2026-04-03T00:00:00.000Z');
  expect((await timesIn('03.04.2026', '03.14.2026'))[0]).toBe('2026-03-04T00:00:00.000Z');
  await expect(timesIn('03.04.2026', '14.04.2026', '04.14.2026')).rejects.toThrow('line 2');
  await expect(timesIn('03/04/2026', '14/04/2026', '04/14/2026')).rejects.toThrow(
    'line 2: time is "03/04/2026"',
  );
  const file = table('2026-03-14,kalshi:A,40¢,,"1,200"', '2026-03-15,kalshi:A,"0,4",');
  expect(await booksIn(file, 1)).toEqual({ 'kalshi:A': '1.2@0.40 |' });
});

test.each([
  ['03/04/2026,kalshi:A,0.4,0.5', 'time is "03/04/2026", which may have the day or the month first. Write'],
  ['2026-02-30,kalshi:A,0.4,0.5', 'time is "2026-02-30", which is not a time'],
  ['2026-03-14 24:61,kalshi:A,0.4,0.5', 'time is "2026-03-14 24:61"'],
  ['2026-03-14 10:30 IST,kalshi:A,0.4,0.5', 'time is "2026-03-14 10:30 IST"'],
  [
    '1.7735E+12,kalshi:A,0.4,0.5',
    'time is "1.7735E+12", which is not a time that can be read. A spreadsheet has rounded it',
  ],
  [',kalshi:A,0.4,0.5', 'time is blank'],
  ['2026-03-14,RAIN,0.4,0.5', 'market is "RAIN", but should be an id that names its venue'],
  ['2026-03-14,kalshi:A,41,0.45', 'bid is "41", but line 5 is in dollars (ask is "0.45"). Correct it'],
  ['2026-03-14,kalshi:A,101,', 'bid is "101", but should be a price from 0 to 1, or to 100 in cents'],
  ['2026-03-14,kalshi:A,#N/A,0.5', 'bid is "#N/A", which is not a number'],
  ['2026-03-14,kalshi:A,0.4,0.5,-1', 'bid_size is "-1"'],
  ['2026-03-14,kalshi:A,40¢,,"1,200"', 'bid_size is "1,200", which may be thousands or a decimal'],
  ['2026-03-14,kalshi:A,0.4', 'the row ends before its ask column'],
  ['2026-03-14,kalshi:A,0.4,0.5,1,1,Rain, or snow,SKY,no', 'the row has 10 cells and the header has 9'],
  ['2026-03-14,kalshi:A,0.4,0.5,1,1,"Rain\n\n', 'a quotation mark opens here and is never closed'],
  ['2026-03-14,kalshi:A,,,,,,,void', 'result is "void"'],
  ['2026-03-14,kalshi:Z,,,,,,,no', 'kalshi:Z has another result on line 2'],
])('the row %j is refused by line and value', async (row, problem) => {
  const file = table('2026-03-01,kalshi:Z,,,,,"Two\nlines",,yes', '', row);
  await expect(inspectRecordings([file])).rejects.toThrow(`${file}, line 5: ${problem}`);
});

test('a column that is named twice is refused', async () => {
  const file = fileWith('time,market,bid,ask,bid\n2026-03-14,kalshi:A,0.4,0.5,0.3\n');
  await expect(eventsIn(file)).rejects.toThrow('two columns are named bid');
});

test('a result follows the quotes of its instant, and later or crossed rows are pointed out', async () => {
  const file = table(
    '2026-03-14,kalshi:A,,,,,,,0.5',
    '2026-03-14,kalshi:A,0.6,0.5',
    '2026-03-15,kalshi:A,0.4,0.5',
  );
  expect(await eventsIn(file)).toMatchObject([{ kind: 'listed' }, { kind: 'snapshot' }, { payout: 500_000 }]);
  expect((await inspectRecordings([file])).warnings).toEqual([
    expect.stringContaining('line 4: the result on line 2 has already settled kalshi:A'),
    expect.stringContaining('line 3: the bid is above the ask'),
  ]);
});

test('the order of the rows changes no event, though they are counted as they stand', async () => {
  const rows = ['2026-03-14,kalshi:B,0.1,0.2', '2026-03-14,kalshi:A,0.3,0.4', '2026-03-14,kalshi:A,,,,,,,no'];
  expect(await eventsIn(table(...rows))).toEqual(await eventsIn(table(...rows.toReversed())));
  expect(await booksIn(table(...rows), 1)).toEqual({ 'kalshi:B': '100@0.10 | 100@0.20' });
});

test('under other headers too, a row after a result does not move that result', async () => {
  const rows = 'ts,ticker,bid,ask,result\n2026-03-14,A,0.4,0.5,\n2026-03-15,A,,,yes\n';
  const events = await eventsIn(fileWith(`${rows}2026-03-16,A,0.98,0.99,\n`));
  expect(events).toEqual(await eventsIn(fileWith(rows)));
  expect(events.at(-1)).toMatchObject({ kind: 'settled', atMs: Date.UTC(2026, 2, 15) });
});

test('a column that looks like a size or a result is not passed over in silence', async () => {
  const file = fileWith('time,market,bid,ask,Ask Volume,outcome\n2026-03-14,kalshi:A,0.4,0.5,7,yes');
  expect((await inspectRecordings([file])).warnings).toEqual([
    expect.stringContaining('give --map ask_size=ask_volume'),
    expect.stringContaining('give --map result=outcome'),
  ]);
  const map = { ask_size: 'ask_volume', result: '' };
  expect((await inspectRecordings([file], { map })).warnings).toEqual([]);
});
