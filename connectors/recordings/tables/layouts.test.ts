import path from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fingerprintOf, inspectRecordings, openRecordings } from '../index.ts';
import { fileWith, folderWith } from '../recordings.fixtures.ts';

const HOUR_MS = 3_600_000;
const START_MS = Date.UTC(2026, 2, 14);
const at = (hours) => new Date(START_MS + hours * HOUR_MS).toISOString();
const csv = (...rows) => `${rows.join('\n')}\n`;
const eventsIn = async (place, map) => (await Array.fromAsync(openRecordings([place], { map }))).flat();
const side = (levels) => levels.map(([price, size]) => `${size / 1e6}@${price / 1e6}`).join(' ');

/** Each event but the listings, as `hour market what`. */
async function storyIn(place, map) {
  return (await eventsIn(place, map)).flatMap((event) => {
    const what = {
      snapshot: () => `${side(event.bids)} | ${side(event.asks)}`.trim(),
      trade: () => `price ${event.price / 1e6} size ${event.size}`,
      settled: () => `pays ${event.payout / 1e6} ${event.source}`,
      status: () => event.status,
    }[event.kind];
    return what ? `${+((event.atMs - START_MS) / HOUR_MS).toFixed(2)} ${event.marketId} ${what()}` : [];
  });
}
const storyOf = (text, map) => storyIn(fileWith(text, 'rain.csv'), map);
const endingsOf = async (files, map) =>
  (await storyIn(folderWith(files), map)).filter((line) => !/\||price/.test(line));

describe('headers', () => {
  test.each([
    [`ts,ticker,yes_bid,yes_ask\n${at(12)},A,0.4,0.45`],
    [`Timestamp;Ticker;Best Bid (¢);Best Ask (¢)\n${at(12)};A;40;45`],
    [`ts,ticker,yes_bid,no_bid\n${at(12)},A,40,55`],
    [`ts,ticker,yes_bid,yes_ask,yes_bid_dollars,yes_ask_dollars\n${at(12)},A,40,45,0.40,0.45`],
    [`Date,Time,Exchange,Market,Bid,Ask\n14.03.2026,12:00,Kalshi,A,0.4,0.45`],
    [`"Note, if any",ts,ticker,bid,ask\n"a ""b"", c",${at(12)},A,0.4,0.45`],
    [`{"captured_at":"${at(12)}","ticker":"A","yes_bids":[[0.4,100]],"no_bids":[[0.55,100]]}`],
    [
      `Zeit;Markt;Geld;Brief\n${at(12)};A;0,4;0,45`,
      { time: 'Zeit', market: 'markt', bid: 'Geld', ask: 'Brief', venue: 'kalshi' },
    ],
    [`time,bid,ask\n${at(12)},0.4,0.45`, { market: 'kalshi:A' }],
    [`time,market,bid,ask\n${at(12)},kalshi:A,0.45,0.4`, { bid: 'ask', ask: 'bid' }],
    [`ts,ticker,outcome,bid,ask\n${at(12)},A,No,0.55,0.6`, { side: 'outcome' }],
    [`ts,ticker,outcome,bid,ask\n${at(12)},A,Rain,0.4,0.45`, { side: '' }],
    [`ts,ticker,bid,ask\n2026-03-14 08:00,A,0.4,0.45`, { zone: 'America/New_York' }],
    [`ts,ticker,bid,ask\n2026-03-14 13:00+01:00,A,0.4,0.45`, { zone: 'America/New_York' }],
    [`ts,ticker,bid,ask\n${START_MS + 12 * HOUR_MS},A,0.4,0.45`, { zone: 'America/New_York' }],
  ])('%j is the same quote', async (text, map) => {
    expect(await storyOf(text, map)).toEqual(['12 kalshi:A 100@0.4 | 100@0.45']);
  });

  test('an id that was saved as a decimal is the same id', async () => {
    expect(await storyOf(`ts,poly_market_id,poly_price\n${at(1)},207.0,0.4`)).toEqual([
      '1 polymarket:207 price 0.4 size 0',
    ]);
  });

  test('the map settles what the file leaves open', async () => {
    const text = csv('ts,ticker,bid,ask,bid_size', '03/04/2026,A,0.5,1,"1,200"');
    const [, snapshot] = await eventsIn(fileWith(text), { dates: 'mdy', decimal: 'point', prices: 'cents' });
    expect(snapshot).toMatchObject({
      atMs: Date.UTC(2026, 2, 4),
      bids: [[5_000, 1200e6]],
      asks: [[10_000, 100e6]],
    });
  });

  test.each([
    [
      `ts,timestamp,ticker,bid,ask\n1,2,A,,`,
      {},
      'line 1: time could be ts or timestamp. Choose with --map time=',
    ],
    [
      `Title\nts,slug,outcome,price\n${at(1)},a,Yes,0.4`,
      {},
      'line 2: the column outcome can be read in two ways',
    ],
    [
      `when,ticker,bid,ask\n${at(1)},A,,`,
      {},
      'no time column, only when, ticker, bid, ask. Choose with --map time=COLUMN',
    ],
    [`when,ticker,bid,ask\n${at(1)},A,,`, { time: 'wen' }, 'has no "wen" column'],
    [
      `ts,ticker,bid,ask\n${at(1)},A,,`,
      { result: 'won' },
      '--map takes result from "won", but there is no such column',
    ],
    [`ts,ticker,bid,ask\n${at(1)},A,,`, { bids_size: 'x' }, '"bids_size=x", but there is no such field'],
    [`ts,ticker,bid,ask\n${at(1)},A,,`, { zone: 'Mars' }, 'a zone is a name such as'],
    [
      `ts,ticker,bid,ask\n2026-11-01 01:30,A,,`,
      { zone: 'America/New_York' },
      'line 2: ts is "2026-11-01 01:30", which a change of the clocks',
    ],
    [
      `ts,market_id,bid,ask\n${at(1)},12,,`,
      {},
      'line 2: market_id is "12", but should be an id that names its venue',
    ],
    [`ts,poly_market_id,poly_price\n${at(1)},5.2E+76,0.4`, {}, 'keep that column as text'],
    [
      `ts,id,kalshi_bid,kalshi_ask\n${at(1)},A,0.1,\n${at(1)},B,0.2,`,
      {},
      'line 3: it has the time of line 2, so the file may hold several markets',
    ],
    [`ticker,result\nA,yes`, {}, 'put it beside their recordings as markets.csv'],
  ])('%j with %j is refused', async (text, map, problem) => {
    await expect(inspectRecordings([fileWith(text)], { map })).rejects.toThrow(problem);
  });
});

describe('cents', () => {
  const quotes = (...rows) => csv('ts,ticker,bid,ask', ...rows.map((row, hour) => `${at(hour)},A,${row}`));

  test('a later row shows that an earlier 1 is a cent, and a warning says so', async () => {
    const file = fileWith(quotes('0,1', '41,100'));
    expect(await storyIn(file)).toEqual(['0 kalshi:A | 100@0.01', '1 kalshi:A 100@0.41 |']);
    expect((await inspectRecordings([file])).warnings).toEqual([
      expect.stringContaining('line 3: bid is "41", so prices are read as cents'),
    ]);
  });

  test('a price below a cent is believed only where others split cents too', async () => {
    expect((await storyOf(quotes('0.5,2', '41.5,45')))[0]).toBe('0 kalshi:A 100@0.005 | 100@0.02');
    await expect(storyOf(quotes('41,45', '42,46', '0.4,0.45'))).rejects.toThrow(
      'line 4: bid is "0.4", but line 2 is in cents',
    );
    await expect(storyOf(quotes('0.4,0.45', '0.4,45'))).rejects.toThrow(
      'line 3: ask is "45", but line 2 is in dollars',
    );
  });
});

describe('both venues on a row', () => {
  const text = csv(
    'kalshi_ts,poly_ts,kalshi_ticker,poly_slug,kalshi_yes_bid,kalshi_yes_ask,poly_bid,poly_ask,inverted,result,sportsbook',
    `${at(2)},${at(1)},KXRAIN-26MAR14-NYC,dry,40,45,0.5,,yes,yes,0.3`,
    `${at(3)},,KXRAIN-26MAR14-LA,,10,15,,,,,`,
  );

  test("each has its own time and unit, and what they share is in Kalshi's terms", async () => {
    const file = fileWith(text);
    expect(await storyIn(file)).toEqual([
      '1 polymarket:dry 100@0.5 |',
      '2 kalshi:KXRAIN-26MAR14-NYC 100@0.4 | 100@0.45',
      '3 kalshi:KXRAIN-26MAR14-LA 100@0.1 | 100@0.15',
      '3 polymarket:dry pays 0 recorded',
      '3 kalshi:KXRAIN-26MAR14-NYC pays 1 recorded',
    ]);
    const atMs = START_MS + 2 * HOUR_MS;
    expect(await inspectRecordings([file])).toMatchObject({
      pairs: [{ kalshi: 'kalshi:KXRAIN-26MAR14-NYC', polymarket: 'polymarket:dry', inverted: true }],
      series: [
        { atMs, name: 'sportsbook', marketId: 'kalshi:KXRAIN-26MAR14-NYC', value: 0.3 },
        { atMs, name: 'sportsbook', marketId: 'polymarket:dry', value: 0.7 },
      ],
    });
    const events = (await eventsIn(file)).flatMap(({ market }) => market?.eventId ?? []);
    expect(events).toEqual(Array(3).fill('KXRAIN-26MAR14'));
  });

  test("without ids they take the file's name, and an ask is a dollar less the NO bid", async () => {
    const header =
      'timestamp_ms,poly_best_bid_yes,poly_best_bid_no,poly_depth_best_yes,poly_depth_best_no,kalshi_price';
    expect(await storyOf(csv(header, `${START_MS},0.5,0.48,7,9,0.6`))).toEqual([
      '0 kalshi:rain price 0.6 size 0',
      '0 polymarket:rain 7@0.5 | 9@0.52',
    ]);
  });

  test('a list of pairs describes the files that share its name, and stands for them', async () => {
    const files = {
      'may-quotes.csv': csv(
        'ts,kalshi_ticker,poly_slug,kalshi_bid,kalshi_ask,poly_bid,poly_ask',
        `${at(1)},A,a,.4,.5,.4,.5`,
      ),
      'may-pairs.csv': csv('kalshi_ticker,poly_slug,kalshi_result,poly_result', 'A,a,,no'),
      'june-pairs.csv': csv('kalshi_ticker,poly_slug,kalshi_result', 'A,a,yes'),
    };
    const folder = folderWith(files);
    const list = path.join(folder, 'may-pairs.csv');
    expect((await storyIn(list)).slice(2)).toEqual([
      '1 kalshi:A pays 0 inferred',
      '1 polymarket:a pays 0 recorded',
    ]);
    const { files: read, warnings } = await inspectRecordings([list]);
    expect(warnings).toEqual([expect.stringContaining("only the twin's result is given")]);
    const changed = folderWith({
      ...files,
      'may-pairs.csv': files['may-pairs.csv'].replace('no\n', 'yes\n'),
    });
    expect(await fingerprintOf([path.join(changed, 'may-quotes.csv')])).not.toBe(await fingerprintOf(read));
  });
});

describe('hindsight', () => {
  const quotes = csv(
    'ts,ticker,bid,ask',
    ...[
      [1, 'A'],
      [3, 'A'],
      [2, 'B'],
      [9, 'B'],
    ].map(([hour, id]) => `${at(hour)},${id},0.4,0.5`),
  );

  test.each([
    ['at its close time', `A,yes,${at(5)}`, ['5 kalshi:A pays 1 recorded']],
    ['after the quote of that instant', `A,yes,${at(3)}`, ['3 kalshi:A pays 1 recorded']],
    ['after the recording has ended', `A,yes,${at(50)}`, ['50 kalshi:A pays 1 recorded']],
    ['at the end of the day that is named', 'A,yes,2026-03-15', ['48 kalshi:A pays 1 recorded']],
    ["at the file's end, with no time", 'A,yes,', ['9 kalshi:A pays 1 recorded']],
    ["at the file's end, when quotes go on past its time", `A,yes,${at(2)}`, ['9 kalshi:A pays 1 recorded']],
    ['never, when it is scalar', `A,scalar,${at(5)}`, ['5 kalshi:A closed']],
    ['never, for a market that is not recorded', `C,yes,${at(5)}`, []],
  ])('a listed result comes %s', async (_, row, endings) => {
    expect(await endingsOf({ quotes, 'markets.csv': csv('ticker,result,close_time', row) })).toEqual(endings);
  });

  test.each([
    ['ticker,close_time', true],
    ['ticker,close_time,result', false],
    ['ticker,close_time,result,resolution_date', true],
    ['ticker,scheduled_close,result', true],
    ['ticker,last_ts,y', false],
  ])('under %s, that the close is known beforehand is %s', async (header, isShown) => {
    const [listed] = await eventsIn(folderWith({ quotes, 'markets.csv': csv(header, `A,${at(5)}`) }));
    expect(listed.market.closeAtMs).toBe(isShown ? START_MS + 5 * HOUR_MS : undefined);
  });

  test('a result on every row waits for the last file that holds its market, and one on the last row does not', async () => {
    const header = 'ts,ticker,bid,ask,result';
    const a = csv(
      header,
      `${at(1)},A,,,yes`,
      `${at(2)},A,.4,.5,yes`,
      `${at(1)},B,.4,.5,`,
      `${at(3)},B,,,no`,
      `${at(4)},C,.4,.5,no`,
      `${at(5)},D,.4,.5,`,
    );
    const b = csv(header, `${at(7)},A,.4,.5,yes`, `${at(8)},D,.4,.5,`);
    expect(await endingsOf({ a, b })).toEqual([
      '3 kalshi:B pays 0 recorded',
      '5 kalshi:C pays 0 recorded',
      '8 kalshi:A pays 1 recorded',
    ]);
  });

  test("Vigil's own layout can be told that its results were added afterwards", async () => {
    const a = csv('time,market,bid,ask,result', `${at(1)},kalshi:A,.4,.5,yes`, `${at(2)},kalshi:A,.4,.5,yes`);
    expect(await endingsOf({ a })).toEqual(['1 kalshi:A pays 1 recorded']);
    expect(await endingsOf({ a }, { final_result: 'result' })).toEqual(['2 kalshi:A pays 1 recorded']);
  });

  test("a game's closing price comes at its start and its result a day later, and a day's price at its end", async () => {
    expect(await storyOf(csv('condition_id,game_start_time,p1_close,y', `0xa,${at(1)},0.6,1`))).toEqual([
      '1 polymarket:0xa price 0.6 size 0',
      '25 polymarket:0xa pays 1 recorded',
    ]);
    expect(await storyOf(csv('date,slug,price', '2026-03-14,a,0.6'))).toEqual([
      '24 polymarket:a price 0.6 size 0',
    ]);
  });

  test('changing, adding or removing rows after a time changes no event before it', async () => {
    const row = (from, to) =>
      fc.record({
        hour: fc.integer({ min: from, max: to }),
        market: fc.nat(3),
        bid: fc.integer({ min: 1, max: 98 }),
        title: fc.constantFrom('', 'x', 'y'),
      });
    const rows = (from, to) => fc.array(row(from, to), { minLength: 1, maxLength: 12 });
    const eventsBefore = async (all, winner) => {
      const lines = all.map(
        ({ hour, market, bid, title }) =>
          `${at(hour)},K${market},p${market},${bid / 100},,,${bid / 100},${title},${market === winner}`,
      );
      const header =
        'ts,kalshi_ticker,poly_slug,kalshi_bid,kalshi_ask,poly_bid,poly_ask,title,result_inferred';
      return (await eventsIn(fileWith(csv(header, ...lines)))).filter(
        ({ atMs }) => atMs < START_MS + 10 * HOUR_MS,
      );
    };
    await fc.assert(
      fc.property(rows(0, 9), rows(10, 20), rows(10, 20), async (past, future, other) => {
        expect(await eventsBefore([...other, ...past], 0)).toEqual(
          await eventsBefore([...past, ...future], 1),
        );
      }),
      { seed: 1, numRuns: 20 },
    );
  });
});
