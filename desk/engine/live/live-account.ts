import type { Cash, Size } from '#base/money/index.ts';
import type { VenueAccount, VenueMarkets } from '#connectors/venue/connection.ts';
import type { VenueReport } from '#connectors/venue/trading.ts';
import type { Core } from '#core/core.ts';
import { grossOf } from '#markets/fees.ts';
import { rests, type OrderTerms } from '#markets/order.ts';
import { venueOf } from '#markets/venues.ts';
import type { AccountProgress, StoredVenue } from '../../venues/venue.ts';
import type { DeskOrder } from '../desk-order.ts';
import type { Floor } from '../floor.ts';
import { AccountReader, type Statement } from './account-reader.ts';
import type { MarketFollower } from './market-follower.ts';
import { OrderChaser } from './order-chaser.ts';
import { Reconciler } from './reconciler.ts';
import { ReportMatcher } from './report-matcher.ts';

/** Each backfill overlaps the last by this much, for the venue's clock and its late records. */
const BACKFILL_OVERLAP_MS = 10 * 60_000;
const STATEMENT_AGE_MS_MAX = 60_000;

export interface AccountParts {
  readonly core: Core;
  readonly floor: Floor;
  readonly stored: StoredVenue;
  readonly account: VenueAccount;
  readonly markets: VenueMarkets;
  readonly follower: MarketFollower;
  readonly ring: () => void;
}

/** One venue account of a live desk: its orders in flight, its reports, and its agreement with the ledger. */
export class LiveAccount {
  readonly orders: OrderChaser;
  readonly reconciler: Reconciler;
  /** Markets that stay out of the ledger. */
  readonly ignored: Set<string>;
  readonly #parts: AccountParts;
  readonly #matcher: ReportMatcher;
  readonly #reader: AccountReader;
  #statement: Statement | undefined;
  #cashByShard: Readonly<Record<number, Cash>> | undefined;
  #spending: { readonly atMs: number; readonly shard: number | undefined; readonly amount: Cash }[] = [];
  #backfilledToMs: number;
  #agreedAtMs: number | undefined;
  #hasAgreed = false;
  #readAtMs = -Infinity;
  #reconnectedAtMs = 0;

  constructor(parts: AccountParts) {
    const { core, floor, stored, account, markets, follower, ring } = parts;
    const openedAtMs = stored.openedAt!.getTime();
    const { backfilledToMs = openedAtMs, unexplained = [], bookings = 0, agreedAtMs } = stored.progress ?? {};
    this.#parts = parts;
    this.ignored = new Set(stored.ignored);
    this.#backfilledToMs = backfilledToMs;
    this.#agreedAtMs = agreedAtMs;
    this.orders = new OrderChaser(account);
    this.reconciler = new Reconciler(stored.venue, account, floor, {
      ignored: this.ignored,
      unexplained,
      bookings,
    });
    this.#matcher = new ReportMatcher({ db: core.db, companyId: stored.companyId }, floor, {
      isBeforeUs: ({ atMs }) => atMs < openedAtMs,
      isIgnored: (marketId) => this.ignored.has(marketId),
      needMarket: (marketId) => follower.need(marketId),
    });
    account.listen();
    const onStatement = (statement: Statement): void => {
      this.#statement = statement;
      ring();
    };
    const hooks = {
      onStatement,
      backfillFromMs: () => Math.min(this.#backfilledToMs, ...this.#unsettledTimes()) - BACKFILL_OVERLAP_MS,
      heldMarketIds: () =>
        floor.risk
          .positions()
          .map(({ marketId }) => marketId)
          .filter((id) => this.#isHere(id)),
    };
    this.#reader = new AccountReader(account, markets, hooks, core.log);
  }

  get progress(): AccountProgress {
    const { unexplained, bookings } = this.reconciler;
    // A fill that is held back is stored nowhere, so the next engine must read it again.
    const backfilledToMs = Math.min(
      this.#backfilledToMs,
      ...[...this.#matcher.heldBack].map(({ atMs }) => atMs),
    );
    return {
      backfilledToMs,
      unexplained,
      bookings,
      agreedAtMs: this.#agreedAtMs,
      cashByShard: this.#cashByShard,
    };
  }

  /** Why no order may go to this account just now. */
  hold(nowMs: number): string | undefined {
    const isCurrent =
      this.#readAtMs >= this.#reconnectedAtMs && nowMs - this.#readAtMs <= STATEMENT_AGE_MS_MAX;
    if (isCurrent && (this.#hasAgreed || this.reconciler.unexplained.length > 0)) return undefined;
    const { failure } = this.#reader;
    return failure === undefined
      ? 'the account is being reconciled'
      : `the account cannot be read (${failure})`;
  }

  /** What the venue last showed in a market's shard, less what has been spent there since. */
  shardCash(marketId: string): Cash | undefined {
    const shard = this.#parts.floor.board.get(marketId)?.market.shard;
    if (shard === undefined || !this.#cashByShard) return undefined;
    const spent = this.#spending
      .filter((each) => each.shard === shard)
      .reduce((sum, { amount }) => sum + amount, 0);
    return (this.#cashByShard[shard] ?? 0) - spent;
  }

  holdOn(terms: OrderTerms, nowMs: number): string | undefined {
    if (this.ignored.has(terms.marketId))
      return 'what the account holds in this market is left out of the ledger';
    return this.orders.holdOn(terms) ?? this.hold(nowMs);
  }

  /** For a market that was traded by hand, and whose terms Vigil cannot read. Its cash then shows as a transfer. */
  ignore(marketId: string): void {
    if (this.ignored.has(marketId)) return;
    this.ignored.add(marketId);
    const cause = `venue:${this.#parts.stored.venue}`;
    const body = `The account holds or has traded ${marketId}, whose terms Vigil cannot read. That market is left out of the ledger and the limits.`;
    this.#parts.floor.batch.record('venues.ignoreMarket', { subject: cause, data: { market: marketId } });
    this.#parts.floor.batch.tickets.push({
      title: 'The account has a market that Vigil cannot follow',
      body,
      cause,
    });
  }

  onReport(report: VenueReport): void {
    this.#matcher.add(report);
    this.#parts.ring();
  }

  onReconnect(): void {
    this.#reconnectedAtMs = Date.now();
    this.#reader.readNow();
  }

  async step(nowMs: number): Promise<void> {
    const { floor, follower } = this.#parts;
    // Taken first: every report that the statement rests on has arrived by now.
    const statement = this.#statement;
    this.#statement = undefined;
    await this.#matcher.book(nowMs);
    for (const order of this.#working()) this.orders.chase(order, nowMs);

    for (const { marketId } of statement?.positions ?? []) {
      const isSettled = statement?.markets.some(({ market, result }) => result && market.id === marketId);
      if (!isSettled && !this.ignored.has(marketId) && !floor.board.get(marketId)) follower.need(marketId);
    }
    for (const { market, result } of statement?.markets ?? []) {
      if (result)
        floor.play({
          kind: 'settled',
          atMs: nowMs,
          marketId: market.id,
          payout: result.payout,
          source: 'official',
        });
    }
    const booked = [...floor.batch.fills.values(), ...floor.batch.settlements].filter(({ market }) =>
      this.#isHere(market),
    );
    this.reconciler.noteBookings(booked.length);
    for (const fill of floor.batch.fills.values()) {
      if (fill.side === 'sell' || !this.#isHere(fill.market)) continue;
      this.#spending.push({
        atMs: nowMs,
        shard: floor.board.get(fill.market)?.market.shard,
        amount: grossOf(fill) + fill.fee,
      });
    }
    // The sooner cash agrees again, the sooner a transfer can be told from a fault.
    if (booked.length > 0 && this.reconciler.bookings === booked.length) this.#reader.readSoon();
    if (statement) this.#reconcile(statement, nowMs);
  }

  /** For an engine that has lost its database, and so can no longer watch over its orders. */
  async cancelResting(): Promise<void> {
    for (const order of this.#working()) if (rests(order.terms.type)) void this.orders.cancel(order);
    await this.orders.idle();
  }

  stop(): Promise<void> {
    return this.#reader.stop();
  }

  #reconcile(statement: Statement, nowMs: number): void {
    const { bookkeeper } = this.#parts.floor;
    const isInDoubt = ({ state, terms, ending }: DeskOrder): boolean =>
      state === 'unknown' || !rests(terms.type) || !!ending;
    const inDoubt = new Map<string, Size>();
    for (const { marketId, size } of [
      ...this.#working()
        .filter(isInDoubt)
        .map(({ terms }) => terms),
      ...[...bookkeeper.provisional()].map((fill) => ({ ...fill, marketId: fill.market })),
      ...this.#matcher.heldBack,
    ]) {
      if (this.#isHere(marketId)) inDoubt.set(marketId, (inDoubt.get(marketId) ?? 0) + size);
    }
    this.#readAtMs = this.#backfilledToMs = statement.atMs;
    this.#cashByShard = statement.cashByShard;
    this.#spending = this.#spending.filter(
      ({ atMs }) => atMs > statement.atMs - this.#parts.account.readLagMs,
    );
    if (this.reconciler.compare(statement, inDoubt, nowMs)) {
      this.#hasAgreed = true;
      this.#agreedAtMs = nowMs;
    }
    const isSettled = this.#agreedAtMs === nowMs && this.reconciler.bookings === 0;
    if (!isSettled && this.reconciler.unexplained.length === 0) this.#reader.readSoon();
  }

  #isHere(marketId: string): boolean {
    return venueOf(marketId) === this.#parts.stored.venue;
  }

  #working(): DeskOrder[] {
    return [...this.#parts.floor.blotter.working()].filter(({ terms }) => this.#isHere(terms.marketId));
  }

  /** A provisional fill is read again until it is final, however long that takes. */
  #unsettledTimes(): number[] {
    const provisional = [...this.#parts.floor.bookkeeper.provisional()].filter(({ market }) =>
      this.#isHere(market),
    );
    return [
      ...provisional.map(({ at }) => at.getTime()),
      ...[...this.#matcher.heldBack].map(({ atMs }) => atMs),
    ];
  }
}
