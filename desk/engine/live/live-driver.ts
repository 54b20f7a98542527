import { setTimeout as sleep } from 'node:timers/promises';
import { isDatabaseOutage } from '#base/database/database.ts';
import type { Change } from '#core/actions/change.ts';
import type { Core } from '#core/core.ts';
import type { MarketEvent } from '#markets/events.ts';
import type { OrderTerms } from '#markets/order.ts';
import { venueOf, type Venue } from '#markets/venues.ts';
import { readVenues } from '../../venues/venue.ts';
import type { Conditions, Driver } from '../driver.ts';
import type { Floor } from '../floor.ts';
import type { Message } from '../inbox.ts';
import { NOT_FOLLOWED } from '../market-recorder.ts';
import type { Restored } from '../restore.ts';
import type { LiveAccount } from './live-account.ts';
import { VenueLink } from './venue-link.ts';

/** Prices wait this long at most. Mail and a venue's reports ring the engine at once. */
const STEP_EVERY_MS = 50;
const DRAIN_MS = 3_000;

/** Drives a paper or live desk from the venues, on the wall clock. */
export class LiveDriver implements Driver {
  readonly feed = 'running';
  readonly fault = null;
  clockMs: number;
  readonly #core: Core;
  readonly #floor: Floor;
  readonly #restored: Restored;
  readonly #ring: () => void;
  readonly #links = new Map<Venue, VenueLink>();
  readonly #storedStates = new Map<Venue, string>();
  readonly #queued: (readonly MarketEvent[])[] = [];
  #isStopping = false;

  constructor(core: Core, floor: Floor, restored: Restored, ring: () => void) {
    this.#core = core;
    this.#floor = floor;
    this.#restored = restored;
    this.#ring = ring;
    this.clockMs = Math.max(Date.now(), restored.desk.clock?.getTime() ?? 0);
  }

  idleMs(): number {
    return STEP_EVERY_MS;
  }

  async begin(): Promise<void> {
    const { companyId } = this.#restored.desk;
    const company = { db: this.#core.db, companyId };
    const inUse = (await readVenues(company)).filter(({ use }) => use !== 'off');
    await this.#listStoredMarkets(inUse.map(({ venue }) => venue));
    this.#floor.resume(this.#restored, this.clockMs);

    const queue = (events: readonly MarketEvent[]): void => void this.#queued.push(events);
    for (const stored of inUse) {
      const link = new VenueLink({ core: this.#core, floor: this.#floor, stored, queue, ring: this.#ring });
      this.#links.set(stored.venue, link);
      await link.open();
    }
  }

  async step(): Promise<void> {
    for (const event of this.#queued.splice(0).flat()) {
      this.clockMs = Math.max(this.clockMs, event.atMs);
      this.#floor.play({ ...event, atMs: this.clockMs });
    }
    this.clockMs = Math.max(this.clockMs, Date.now());
    for (const link of this.#links.values()) await link.step(this.clockMs);
    this.#floor.advanceTo(this.clockMs);
  }

  conditionsFor(terms: OrderTerms): Conditions {
    const venue = venueOf(terms.marketId);
    const link = venue && this.#links.get(venue);
    return (
      link?.conditionsFor(terms, this.clockMs) ?? {
        feedAlive: true,
        venueHold: venue && 'it is switched off',
      }
    );
  }

  hear(message: Message): void {
    if (message.kind !== 'venue-is-right') return;
    this.#links.get(message.venue)?.account?.reconciler.acceptVenueFigures(message, this.clockMs);
  }

  async store(change: Change): Promise<void> {
    for (const [venue, link] of this.#links) {
      const state = {
        status: this.#isStopping ? null : JSON.stringify(link.status(this.clockMs)),
        progress: link.account && JSON.stringify(link.account.progress),
        ignored: link.account && [...link.account.ignored],
      };
      const text = JSON.stringify(state);
      if (this.#storedStates.get(venue) === text) continue;
      this.#storedStates.set(venue, text);
      await change.db
        .updateTable('deskVenues')
        .set(state)
        .where((row) => row.and({ companyId: change.companyId, venue }))
        .execute();
      change.touch('venue');
    }
  }

  /** An order whose reply is cut off becomes unknown, so a clean stop waits for the replies. */
  async drain(): Promise<void> {
    this.#isStopping = true;
    await this.#briefly(this.#accounts().map(({ orders }) => orders.idle()));
  }

  async close(failure?: unknown): Promise<void> {
    // The next engine finds these cancelled, and audits that.
    if (isDatabaseOutage(failure))
      await this.#briefly(this.#accounts().map((account) => account.cancelResting()));
    await Promise.all([...this.#links.values()].map((link) => link.close()));
  }

  async #briefly(work: Promise<void>[]): Promise<void> {
    await Promise.race([Promise.all(work), sleep(DRAIN_MS, undefined, { ref: false })]);
  }

  #accounts(): LiveAccount[] {
    return [...this.#links.values()].flatMap(({ account }) => account ?? []);
  }

  /** Puts the last engine's markets on the board with no book, so that nothing is shown or traded at an old price. */
  async #listStoredMarkets(venuesInUse: readonly Venue[]): Promise<void> {
    const { desk, markets: atStake } = this.#restored;
    const followed = await this.#core.db
      .selectFrom('markets')
      .select('terms')
      .where('companyId', '=', desk.companyId)
      .where('status', '!=', 'settled')
      .where('bookFault', 'is distinct from', NOT_FOLLOWED)
      .execute();
    const asListed = followed.map(({ terms }) => ({ terms, payout: null, resultSource: null }));
    for (const { terms: market, payout, resultSource } of [...asListed, ...atStake]) {
      const at = { atMs: this.clockMs, marketId: market.id };
      const reason = venuesInUse.includes(market.venue) ? 'the desk is connecting' : NOT_FOLLOWED;
      this.#floor.play({ ...at, kind: 'listed', market });
      if (payout === null) this.#floor.play({ ...at, kind: 'gap', reason });
      else this.#floor.play({ ...at, kind: 'settled', payout, source: resultSource! });
    }
  }
}
