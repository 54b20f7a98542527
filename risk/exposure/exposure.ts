import type { Cash } from '#base/money/index.ts';
import type { Market } from '#markets/market.ts';
import type { Venue } from '#markets/venues.ts';
import { ExclusiveGroup } from './exclusive-group.ts';
import type { Pairs } from './pairs.ts';
import { NO_STAKE, worstLossOf, type Stake } from './stake.ts';
import { Totals } from './totals.ts';

/** The worst-case loss of a market, and of everything that it is part of. */
export interface Losses {
  readonly market: Cash;
  readonly event: Cash;
  readonly venue: Cash;
  readonly desk: Cash;
}

/** Venues can settle one question differently, so markets offset each other only within a venue. */
const groupKey = ({ venue, eventId }: Market): string => `${venue} ${eventId}`;

/** Sums stakes as they change, so that asking about one market never reads the others. */
export class Exposure {
  readonly #entries = new Map<string, { readonly market: Market; readonly stake: Stake }>();
  readonly #groups = new Map<string, ExclusiveGroup>();
  readonly byMarket = new Totals();
  readonly #byEvent = new Totals();
  readonly #byVenue = new Totals();
  readonly #reservedCash = new Totals();
  readonly #reservedByShard = new Totals();
  readonly #pairs: Pairs;

  constructor(pairs: Pairs) {
    this.#pairs = pairs;
  }

  /** Largest first. Events that pairs join are given as one, under the name of the first. */
  largestEvents(count: number): [eventId: string, loss: Cash][] {
    const joined = new Totals();
    for (const [eventId, loss] of this.#byEvent.largest(Infinity))
      joined.add(this.#pairs.eventsWith(eventId)[0]!, loss);
    return joined.largest(count);
  }

  /** At one venue, or at all of them. */
  worstLoss(venue?: Venue): Cash {
    return venue ? this.#byVenue.of(venue) : this.#byVenue.all;
  }

  reservedCash(venue: Venue): Cash {
    return this.#reservedCash.of(venue);
  }

  reservedInShard({ venue, shard }: Market): Cash {
    return this.#reservedByShard.of(`${venue} ${shard}`);
  }

  stake(marketId: string): Stake {
    return this.#entries.get(marketId)?.stake ?? NO_STAKE;
  }

  losses(market: Market): Losses {
    return this.lossesWith(market, this.stake(market.id));
  }

  /** The losses if the market's stake were this one. Changes nothing. */
  lossesWith(market: Market, stake: Stake): Losses {
    const group = market.exclusive ? this.#groups.get(groupKey(market)) : undefined;
    const rise = group
      ? group.worstLossWith(market.id, stake) - group.worstLoss
      : worstLossOf(stake) - worstLossOf(this.stake(market.id));
    return {
      market: worstLossOf(stake),
      event: this.#pairs.sum(market.eventId, this.#byEvent) + rise,
      venue: this.#byVenue.of(market.venue) + rise,
      desk: this.#byVenue.all + rise,
    };
  }

  set(market: Market, stake: Stake): void {
    this.remove(market.id);
    this.#entries.set(market.id, { market, stake });
    const rise = market.exclusive
      ? this.#changeGroup(market, (group) => group.add(market.id, stake))
      : worstLossOf(stake);
    this.#addUp(market, rise, stake.reservedCash);
    this.byMarket.add(market.id, worstLossOf(stake));
  }

  /** A bet's stake, which counts toward its market's event and the desk, but toward neither venue. */
  addBet({ eventId }: Market, loss: Cash): void {
    this.#byEvent.add(eventId, loss);
    this.#byVenue.add('sportsbooks', loss);
  }

  remove(marketId: string): void {
    const entry = this.#entries.get(marketId);
    if (!entry) return;
    const { market, stake } = entry;
    this.#entries.delete(marketId);
    const rise = market.exclusive
      ? this.#changeGroup(market, (group) => group.remove(marketId))
      : -worstLossOf(stake);
    this.#addUp(market, rise, -stake.reservedCash);
    this.byMarket.add(marketId, -worstLossOf(stake));
  }

  /** Gives the rise in the group's worst case. */
  #changeGroup(market: Market, change: (group: ExclusiveGroup) => void): Cash {
    const key = groupKey(market);
    const group = this.#groups.get(key) ?? new ExclusiveGroup();
    const before = group.worstLoss;
    change(group);
    if (group.isEmpty) this.#groups.delete(key);
    else this.#groups.set(key, group);
    return group.worstLoss - before;
  }

  #addUp({ eventId, venue, shard }: Market, loss: Cash, reservedCash: Cash): void {
    this.#byEvent.add(eventId, loss);
    this.#byVenue.add(venue, loss);
    this.#reservedCash.add(venue, reservedCash);
    this.#reservedByShard.add(`${venue} ${shard}`, reservedCash);
  }
}
