import { randomUUID } from 'node:crypto';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createLog } from '#base/log.ts';
import { ONE, parseDecimal } from '#base/money/index.ts';
import { MarketBoard } from '#markets/board.ts';
import { marketWithDefaults } from '#markets/market.ts';
import { bookSideOf, mirrorPrice } from '#markets/order.ts';
import { bookOf, startVenue } from '#testing/venues.ts';
import { connectVenue } from '../connect.ts';
import { readKalshiKey } from '../kalshi/index.ts';
import { PaperTrading } from '../paper/trading.ts';
import { readPolymarketKey } from '../polymarket/index.ts';
import type { VenueReport } from './trading.ts';

function onPaper(report) {
  const market = marketWithDefaults('kalshi:A', 'kalshi');
  const board = new MarketBoard();
  const venue = new PaperTrading(board, report);
  const play = (event) => {
    const stamped = { ...event, atMs: Date.now(), marketId: market.id };
    venue.advanceTo(stamped.atMs);
    board.apply(stamped);
    venue.observe(stamped);
  };
  const levels = (side) => side.map(({ price, size }) => [parseDecimal(price), parseDecimal(size)]);
  const setBook = ({ bids, asks }) =>
    play({ kind: 'snapshot', bids: levels(bids), asks: levels(asks), sampled: false });
  play({ kind: 'listed', market });
  setBook(bookOf('0.48', '0.50'));
  const clock = setInterval(() => venue.advanceTo(Date.now()), 20);
  onTestFinished(() => clearInterval(clock));
  return { venue, market, setBook };
}

async function onSimulator(name, report) {
  const at = await startVenue(name);
  const key =
    name === 'kalshi'
      ? readKalshiKey({ keyId: at.key.keyId!, privateKey: at.key.privateKey, subaccount: 0 })
      : await readPolymarketKey({ ...at.key, walletType: 'deposit', heartbeat: false });
  const opened = Promise.withResolvers<void>();
  const listener = {
    log: createLog('silent'),
    onMarketEvents() {},
    onReport: report,
    onReconnect: opened.resolve,
  };
  const connection = await connectVenue(name, { endpoint: at.url, key }, listener);
  onTestFinished(() => connection.close());
  const [entry] = await connection.markets.lookUp([at.market]);
  connection.markets.follow([entry!]);
  connection.account!.listen();
  await opened.promise;
  await connection.account!.readHoldings();
  return {
    venue: connection.account!,
    market: entry!.market,
    setBook: (book) => at.control.setBook(at.market, book),
  };
}

/** Folds a venue's reports as a desk would, asking again until each order has ended. */
async function deskAt(name: string) {
  const reports: VenueReport[] = [];
  const report = (each) => void reports.push(each);
  const { venue, market, setBook } = name === 'paper' ? onPaper(report) : await onSimulator(name, report);

  function stateOf(order) {
    const isOwn = (named) =>
      named.orderId === order.id || (order.venueOrderId && named.venueOrderId === order.venueOrderId);
    const said: any[] = reports.filter((each) => each.kind !== 'fill' && isOwn(each));
    order.venueOrderId ??= said.find((each) => each.venueOrderId)?.venueOrderId;
    const confirmed = reports.flatMap((each) =>
      each.kind === 'fill' && isOwn(each.fill) && each.fill.status === 'confirmed' ? [each.fill] : [],
    );
    const fills = [...new Map(confirmed.map((fill) => [fill.key, fill])).values()];
    const ending = said.findLast(
      (each) => each.kind === 'refused' || (each.kind === 'order' && each.state !== 'open'),
    );
    return {
      state: ending ? 'ended' : said.at(-1)?.state,
      matched: (ending?.matched ?? 0) / ONE,
      filled: fills.reduce((sum, fill) => sum + fill.size, 0) / ONE,
      // On one book, the same trade can be told in either outcome's terms.
      trades: [
        ...new Set(
          fills.map(
            (fill) => `${fill.liquidity} ${bookSideOf(fill)} ${mirrorPrice(fill.outcome, fill.price) / ONE}`,
          ),
        ),
      ],
      paidFee: fills.some(({ fee }) => fee > 0),
    };
  }

  async function place(changes: object, sendByMs = Date.now() + 5_000) {
    const terms = {
      marketId: market.id,
      outcome: 'yes',
      side: 'buy',
      price: 500_000,
      size: 20 * ONE,
      type: 'ioc',
      ...changes,
    } as any;
    const id = randomUUID();
    await expect.poll(() => venue.holdOn(terms) ?? venue.admit()).toBe(true);
    const prepared = JSON.parse(
      JSON.stringify(await venue.prepare({ id, terms, market, reduces: terms.side === 'sell' })),
    );
    const order = { ...prepared, id, terms, atMs: Date.now(), sendByMs };
    await venue.send(order);
    const expectState = (expected: object) =>
      expect
        .poll(async () => (await venue.inquire(order), stateOf(order)), { interval: 150 })
        .toMatchObject(expected);
    return { order, expectState };
  }
  return { venue, place, setBook };
}

const expectOrder = async (placing, expected: object) => (await placing).expectState(expected);

const resting = () => ({ type: 'rest', price: 400_000, expiresAtMs: Date.now() + 600_000 });

describe.each(['paper', 'kalshi', 'polymarket'])('%s', (name) => {
  test('buys and sells YES and NO at the prices of one book, and charges the taker', async () => {
    const { place } = await deskAt(name);
    const cases = [
      ['yes', 'buy', 500_000, 'taker bid 0.5'],
      ['yes', 'sell', 480_000, 'taker ask 0.48'],
      ['no', 'buy', 520_000, 'taker ask 0.48'],
      ['no', 'sell', 500_000, 'taker bid 0.5'],
    ];
    for (const [outcome, side, price, trade] of cases) {
      await expectOrder(place({ outcome, side, price }), {
        state: 'ended',
        matched: 20,
        filled: 20,
        trades: [trade],
        paidFee: true,
      });
    }
  });

  test('an immediate order takes what there is, and fill-or-kill takes all or nothing', async () => {
    const { place, setBook } = await deskAt(name);
    setBook(bookOf('0.48', '0.50', '12'));
    await expectOrder(place({ price: 490_000 }), { state: 'ended', matched: 0, filled: 0 });
    await expectOrder(place({ type: 'fok' }), { state: 'ended', matched: 0, filled: 0 });
    await expectOrder(place({}), { state: 'ended', matched: 12, filled: 12 });
    setBook(bookOf('0.38', '0.40'));
    await expectOrder(place({ type: 'fok', price: 400_000 }), { state: 'ended', matched: 20, filled: 20 });
  });

  test('a resting order fills at its own price, as the maker, and can be cancelled part-way', async () => {
    const { venue, place, setBook } = await deskAt(name);
    const { order, expectState } = await place(resting());
    await expectState({ state: 'open', filled: 0 });
    setBook(bookOf('0.37', '0.39', '8'));
    await expectState({ state: 'open', filled: 8, trades: ['maker bid 0.4'] });
    await venue.cancel(order);
    await expectState({ state: 'ended', matched: 8, filled: 8 });
    // A second cancel finds nothing, and changes nothing.
    await venue.cancel(order);
    await expectState({ state: 'ended', matched: 8, filled: 8 });
  });

  test('a post-only order rests, and never takes', async () => {
    const { place } = await deskAt(name);
    await expectOrder(place({ ...resting(), type: 'post-only' }), { state: 'open' });
    await expectOrder(place({ ...resting(), type: 'post-only', price: 500_000 }), {
      state: 'ended',
      matched: 0,
      filled: 0,
    });
  });

  // Polymarket takes no expiry under two minutes away. Its connector's own tests check what is sent.
  if (name !== 'polymarket') {
    test('a resting order expires at the venue', async () => {
      const { expectState } = await (
        await deskAt(name)
      ).place({ ...resting(), expiresAtMs: Date.now() + 2_500 });
      await expectState({ state: 'ended', filled: 0 });
    });
  }

  if (name !== 'paper') {
    test('an order past its send-by time never leaves', async () => {
      const { expectState } = await (await deskAt(name)).place({}, Date.now() - 1);
      await expectState({ state: 'ended', matched: 0, filled: 0 });
    });
  }
});
