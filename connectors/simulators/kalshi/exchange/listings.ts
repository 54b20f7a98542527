import { randomUUID } from 'node:crypto';
import {
  applyMatches,
  type Depth,
  emptyBook,
  planMatches,
  quoteHouse,
  removeOrders,
} from '../../common/book.ts';
import { decimal, type Micros, UNIT } from '../../common/decimal.ts';
import { draw, type MarketScript } from '../../common/market-scripts.ts';
import { quoteAt, type Stage } from '../../common/moving-markets.ts';
import type { Exchange } from './exchange.ts';
import type { FeeTerms } from './fees.ts';
import { bookMatches } from './fills.ts';
import type { GridName } from './grids.ts';
import { cancelWhere } from './orders.ts';
import { payOut } from './positions.ts';
import type { Listing, State } from './state.ts';

const comboSeries = 'KXMVESIM';
const raceSeries = 'SIMSNAIL';
const raceMemoryMs = 86_400_000;

const feesBySeries: Readonly<Record<string, FeeTerms>> = {
  SIMRATES: { type: 'quadratic_with_maker_fees', multiplier: UNIT },
  SIMREGATTA: { type: 'quadratic_with_maker_fees', multiplier: decimal('0.5') },
  [comboSeries]: { type: 'quadratic_with_combo_maker_fees', multiplier: UNIT },
};
const gridsBySeries: Readonly<Record<string, GridName>> = {
  SIMROCKET: 'tapered_deci_cent',
  SIMKRAKEN: 'deci_cent',
};

export function isCombo({ script }: Pick<Listing, 'script'>): boolean {
  return script.seriesKey === comboSeries;
}

function list(exchange: Exchange, script: MarketScript): void {
  if (exchange.find(script.key)) return;
  const { world, listings } = exchange.state;
  const hasPast = script.opensAtMs < world.originMs && !isCombo({ script });
  const listing: Listing = {
    script,
    serial: (listings.at(-1)?.serial ?? 0) + 1,
    uuid: randomUUID(),
    shard: isCombo({ script }) ? 1 : script.category === 'Sports' ? 3 : 0,
    book: emptyBook(),
    wholeContractsOnly: script.seriesKey === 'SIMFOG',
    status: 'active',
    grid: gridsBySeries[script.seriesKey] ?? 'linear_cent',
    seriesFees: feesBySeries[script.seriesKey] ?? { type: 'quadratic', multiplier: UNIT },
    lastPrice: hasPast ? quoteAt(world, script, Math.min(Date.now(), script.closesAtMs)).bid : 0n,
    lastCount: 0n,
    volume: hasPast ? BigInt(1_200_000 + draw(world, 600_000, 'past volume', script.key)) * UNIT : 0n,
  };
  listings.push(listing);
  forgetOldRaces(exchange.state, script.opensAtMs);
  exchange.needsSaving();
  exchange.announce({ kind: 'lifecycle', listing, milestone: 'created' });
}

/** A race is listed every five minutes, so those that no account touched are kept for only a day. */
function forgetOldRaces({ listings, users }: State, nowMs: number): void {
  const touched = new Set(
    users.flatMap((user) => [...user.orders, ...user.positions].map(({ ticker }) => ticker)),
  );
  const isForgotten = ({ script, settlement }: Listing): boolean =>
    script.seriesKey === raceSeries &&
    settlement !== undefined &&
    nowMs - script.closesAtMs > raceMemoryMs &&
    !touched.has(script.key);
  listings.splice(0, listings.length, ...listings.filter((listing) => !isForgotten(listing)));
}

/** Nobody quotes it. It is there for clients that forget `mve_filter` or read an ask of 1 as a price. */
export function listCombo(exchange: Exchange): void {
  const like = exchange.listing('SIMSNOW-S1-Y').script;
  const question = 'Will it snow and will the rocket reach orbit?';
  const eventKey = `${comboSeries}-S1`;
  list(exchange, {
    ...like,
    seriesKey: comboSeries,
    eventKey,
    key: `${eventKey}-Y`,
    question,
    eventTitle: question,
  });
}

export function quote(exchange: Exchange, listing: Listing, depth: Depth): void {
  bookMatches(exchange, listing, quoteHouse(listing.book, depth));
  exchange.announceBook(listing);
}

export function setStatus(
  exchange: Exchange,
  listing: Listing,
  status: 'active' | 'inactive' | 'closed',
): void {
  if (listing.settlement) throw new RangeError(`${listing.script.key} has settled, which is final.`);
  if (status === listing.status) return;
  // Both reactivating and closing cancel what rests.
  if (status !== 'inactive') cancelWhere(exchange, ({ ticker }) => ticker === listing.script.key);
  listing.status = status;
  exchange.needsSaving();
  if (status !== 'closed') {
    delete listing.closedAtMs;
    return exchange.announce({
      kind: 'lifecycle',
      listing,
      milestone: status === 'active' ? 'activated' : 'deactivated',
    });
  }
  listing.closedAtMs = Math.min(Date.now(), listing.script.closesAtMs);
  removeOrders(listing.book, () => true);
  exchange.announceBook(listing);
  // Closing by the clock is not announced.
  if (listing.closedAtMs < listing.script.closesAtMs)
    exchange.announce({ kind: 'lifecycle', listing, milestone: 'close_date_updated' });
}

export function settle(exchange: Exchange, listing: Listing, payout: Micros, atMs: number): void {
  setStatus(exchange, listing, 'closed');
  listing.status = 'finalized';
  listing.settlement = { payout, atMs };
  exchange.needsSaving();
  exchange.announce({ kind: 'lifecycle', listing, milestone: 'determined' });
  payOut(exchange, listing, payout);
  exchange.announce({ kind: 'lifecycle', listing, milestone: 'settled' });
}

export function stageOf(exchange: Exchange): Stage {
  const whileTrading = (script: MarketScript, act: (listing: Listing) => void): void => {
    const listing = exchange.listing(script.key);
    if (listing.status === 'active' && exchange.state.pause === 'none') act(listing);
  };
  return {
    list: (script) => list(exchange, script),
    unsettled: () =>
      exchange.state.listings
        .filter((listing) => !listing.settlement && !isCombo(listing))
        .map(({ script }) => script),
    quote: (script, depth) => whileTrading(script, (listing) => quote(exchange, listing, depth)),
    trade: (script, side, limit, size) =>
      whileTrading(script, (listing) => {
        const matches = planMatches(listing.book, side, limit, size);
        applyMatches(listing.book, matches);
        bookMatches(exchange, listing, matches);
        exchange.announceBook(listing);
      }),
    // A market that closed before the first start settled then. One that closed during a stop is paid now.
    settle: (script, payout) =>
      settle(
        exchange,
        exchange.listing(script.key),
        payout,
        script.closesAtMs < exchange.state.world.originMs ? script.closesAtMs : Date.now(),
      ),
  };
}
