import { messageOf } from '#base/errors.ts';
import type { FeedHealth, VenueConnection, VenueListener } from '#connectors/venue/connection.ts';
import type { Core } from '#core/core.ts';
import type { Candle } from '#markets/candles.ts';
import type { MarketEvent } from '#markets/events.ts';
import type { OrderTerms } from '#markets/order.ts';
import { venueOf } from '#markets/venues.ts';
import { connectTo } from '../../venues/connect.ts';
import type { StoredVenue, VenueStatus } from '../../venues/venue.ts';
import type { Conditions } from '../driver.ts';
import type { Floor } from '../floor.ts';
import { NOT_FOLLOWED } from '../market-recorder.ts';
import { LiveAccount } from './live-account.ts';
import { MarketFollower } from './market-follower.ts';

export interface LinkParts {
  readonly core: Core;
  readonly floor: Floor;
  readonly stored: StoredVenue;
  /** Queues market events for the engine's next step. */
  readonly queue: (events: readonly MarketEvent[]) => void;
  readonly ring: () => void;
}

/** A desk's connection to one venue. */
export class VenueLink {
  /** Only on a live desk. */
  account: LiveAccount | undefined;
  readonly #parts: LinkParts;
  readonly #histories: [marketId: string, candles: Candle[]][] = [];
  readonly #unlistable: string[] = [];
  #connection: VenueConnection | undefined;
  #follower: MarketFollower | undefined;
  #failure: string | undefined;

  constructor(parts: LinkParts) {
    this.#parts = parts;
  }

  async open(): Promise<void> {
    const { core, floor, stored, queue, ring } = this.#parts;
    const listener: VenueListener = {
      log: core.log.child({ companyId: stored.companyId, venue: stored.venue }),
      onMarketEvents: queue,
      onReport: (report) => this.account?.onReport(report),
      onReconnect: () => this.account?.onReconnect(),
    };
    try {
      this.#connection = await connectTo(core, stored, listener);
    } catch (error) {
      // Such as a key that no longer decrypts. The other venue carries on.
      this.#failure = messageOf(error);
      return;
    }

    const { markets, account } = this.#connection;
    const isHere = (marketId: string): boolean => venueOf(marketId) === stored.venue;
    const previousIds = [...floor.board.listings()].map(({ market }) => market.id).filter(isHere);
    const follower = new MarketFollower(
      markets,
      stored.selection,
      previousIds,
      {
        stakes: () => floor.marketsAtStake().filter(isHere),
        onDropped: (marketId) => queue([{ kind: 'gap', atMs: Date.now(), marketId, reason: NOT_FOLLOWED }]),
        onUnlistable: (marketId) => this.#unlistable.push(marketId),
        onHistory: (marketId, candles) => this.#histories.push([marketId, candles]),
      },
      listener.log,
    );
    this.#follower = follower;
    if (!floor.accounts || !account || stored.account === null) return;
    this.account = new LiveAccount({ core, floor, stored, account, markets, follower, ring });
    floor.accounts.set(stored.venue, this.account.orders);
  }

  /** After the queued events have been played, since a market's history can arrive before its listing has. */
  async step(nowMs: number): Promise<void> {
    for (const [marketId, candles] of this.#histories.splice(0))
      this.#parts.floor.recorder.addHistory(marketId, candles);
    for (const marketId of this.#unlistable.splice(0)) {
      if (!this.#parts.floor.board.get(marketId)) this.account?.ignore(marketId);
    }
    await this.account?.step(nowMs);
  }

  status(nowMs: number): VenueStatus {
    const { state, detail } = this.#health();
    const follower = this.#follower;
    return {
      feed: state,
      detail,
      markets: follower?.count ?? 0,
      warnings: [...(follower?.warnings ?? [])],
      hold: this.account?.hold(nowMs),
    };
  }

  conditionsFor(terms: OrderTerms, nowMs: number): Conditions {
    const { state, detail } = this.#health();
    const unreconciled = this.account !== undefined && this.account.reconciler.unexplained.length > 0;
    const venueHold = state === 'blocked' ? detail : this.#holdOn(terms, nowMs);
    return {
      feedAlive: state === 'streaming' || state === 'polling',
      venueHold,
      unreconciled,
      shardCash: this.account?.shardCash(terms.marketId),
    };
  }

  async close(): Promise<void> {
    // Closing the connection ends the requests that the other two may be waiting on.
    await Promise.all([this.#follower?.stop(), this.account?.stop(), this.#connection?.close()]);
  }

  #health(): FeedHealth {
    return this.#connection?.health() ?? { state: 'blocked', detail: this.#failure };
  }

  #holdOn(terms: OrderTerms, nowMs: number): string | undefined {
    const { floor, stored } = this.#parts;
    if (stored.use !== 'trade') return 'the desk only reads its prices';
    if (!floor.accounts) return undefined;
    return this.account ? this.account.holdOn(terms, nowMs) : 'the desk has no account there';
  }
}
