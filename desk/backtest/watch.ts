import type { Inspection, SeriesRow } from '#connectors/recordings/index.ts';
import { MarketBoard } from '#markets/board.ts';
import type { MarketEvent, NewsEvent } from '#markets/events.ts';
import type { ResultSource } from '#markets/market.ts';
import type { MarketPair } from '#risk/index.ts';
import { pricingInput, SEEN_MAX, type Known, type MarketFacts } from '#strategies/pricing/input.ts';
import { pricingTrigger } from '#strategies/pricing/trigger.ts';
import type { QuotedMarket } from '#strategies/strategy.ts';
import { SeriesShelf } from './series.ts';
import { WatchedMarket } from './watched-market.ts';

const HOUR_MS = 3_600_000;
/** A recording can stop quoting a market long before its result. */
const SILENCE_MS_MAX = 24 * HOUR_MS;
/** Settled markets stay on the board for a while, so that a basket learns what became of its leg. */
const SETTLED_KEPT_MAX = 1_000;
const NO_POSITION = { yes: 0, no: 0 };

export interface Surroundings {
  readonly pairs: Inspection['pairs'];
  readonly series: readonly SeriesRow[];
}

/** Every open market of a recording as it stands at the clock, and which of them are due a fresh price. */
export class Watch {
  readonly board = new MarketBoard();
  /** How the results so far are known, with their counts. */
  readonly resultSources = new Map<ResultSource, number>();
  hasBarePrices = false;
  readonly #markets = new Map<string, WatchedMarket>();
  readonly #byEvent = new Map<string, Set<WatchedMarket>>();
  readonly #twins = new Map<string, { readonly id: string; readonly inverted: boolean }>();
  readonly shelf: SeriesShelf;
  readonly #changed = new Set<WatchedMarket>();
  /** The longest unpriced first. */
  readonly #priced = new Set<WatchedMarket>();
  readonly #settledIds: string[] = [];
  #pairs: MarketPair[] | undefined;
  #listedCount = 0;

  constructor({ pairs, series }: Surroundings) {
    this.shelf = new SeriesShelf(series);
    for (const { kalshi, polymarket, inverted } of pairs)
      this.#twins.set(kalshi, { id: polymarket, inverted }).set(polymarket, { id: kalshi, inverted });
  }

  get listedCount(): number {
    return this.#listedCount;
  }

  /** Those with both sides listed. It is the same array until one of them changes. */
  get pairs(): readonly MarketPair[] {
    return (this.#pairs ??= [...this.#twins].flatMap(([id, { id: otherId, inverted }]) => {
      const [kalshi, polymarket] = [this.board.get(id)?.market, this.board.get(otherId)?.market];
      return kalshi?.venue === 'kalshi' && polymarket ? { kalshi, polymarket, inverted } : [];
    }));
  }

  get hasChanges(): boolean {
    return this.#changed.size > 0;
  }

  get(marketId: string): WatchedMarket | undefined {
    return this.#markets.get(marketId);
  }

  /** Gives the market that changed. */
  apply(event: Exclude<MarketEvent, NewsEvent>): WatchedMarket | undefined {
    let watched = this.#markets.get(event.marketId);
    if (watched && event.kind === 'listed') this.#leaveEvent(watched);
    const listing = this.board.apply(event);
    if (!listing) return undefined;
    if (!watched) {
      this.#markets.set(event.marketId, (watched = new WatchedMarket(listing)));
      this.#listedCount++;
    }
    if (event.kind === 'listed') {
      const { eventId } = listing.market;
      if (this.#twins.has(event.marketId)) this.#pairs = undefined;
      this.#byEvent.set(eventId, (this.#byEvent.get(eventId) ?? new Set()).add(watched));
    }
    if (event.kind === 'settled')
      this.resultSources.set(event.source, (this.resultSources.get(event.source) ?? 0) + 1);
    this.note(watched, event);
    return watched;
  }

  /** After its listing has taken the event. */
  note(watched: WatchedMarket, event: Exclude<MarketEvent, NewsEvent>): void {
    if (!watched.note(event)) return;
    this.#changed.add(watched);
    this.hasBarePrices ||= watched.barePrice !== undefined;
  }

  readNews({ item, atMs }: NewsEvent): void {
    for (const watched of item.marketIds.flatMap((id) => this.#markets.get(id) ?? [])) {
      watched.readNews(item, atMs);
      this.#changed.add(watched);
    }
  }

  forget(watched: WatchedMarket): void {
    this.#leaveEvent(watched);
    this.#changed.delete(watched);
    this.#priced.delete(watched);
    this.#markets.delete(watched.listing.market.id);
    if (this.#settledIds.push(watched.listing.market.id) > SETTLED_KEPT_MAX)
      this.board.forget(this.#settledIds.shift()!);
  }

  /** Does Research's part, and gives the markets that Quant would now be woken for. */
  takeDue(nowMs: number): WatchedMarket[] {
    for (const id of this.shelf.advanceTo(nowMs)) {
      const watched = this.#markets.get(id);
      if (!watched) continue;
      watched.hasNewSignal = true;
      this.#changed.add(watched);
    }
    const candidates: WatchedMarket[] = [];
    for (const watched of this.#changed) {
      if (watched.mid !== undefined) watched.lookForActivity(nowMs);
      candidates.push(watched);
    }
    for (const watched of this.#priced) {
      if (nowMs - watched.priced!.atMs < HOUR_MS) break;
      this.#priced.delete(watched);
      const isQuoted = watched.barePrice === undefined && nowMs - watched.seenAtMs < SILENCE_MS_MAX;
      if (isQuoted && !this.#changed.has(watched)) candidates.push(watched);
    }
    this.#changed.clear();
    const due = candidates.filter((watched) => this.#claim(watched, nowMs));
    for (const { barePrice, listing } of due) {
      // A gap that opens at a venue with only prices can be traded only at the twin.
      const pair = barePrice === undefined ? undefined : this.#twins.get(listing.market.id);
      const twin = pair && this.#markets.get(pair.id);
      if (twin?.mid !== undefined && !due.includes(twin)) due.push(twin);
    }
    return due;
  }

  /** As a strategy that holds nothing sees it. */
  known(watched: WatchedMarket, nowMs: number): Known {
    const { market, depth, price } = watched.quote;
    const { series, sportsbook } = this.shelf.about(market, nowMs);
    const twin = this.#twinOf(watched);
    return {
      ...pricingInput({
        market,
        depth,
        price,
        twin,
        series,
        sportsbook,
        nowMs,
        candles: [],
        signals: [],
        position: NO_POSITION,
      }),
      // These hold nothing from after the clock, and most of each is as it was at the last pricing.
      candles: watched.candles.seen,
      signals: watched.signals.seen,
      trades: watched.trades.seen,
      related: Object.freeze(this.#relatedTo(watched)),
    };
  }

  #relatedTo(watched: WatchedMarket): QuotedMarket[] {
    const { eventId, venue } = watched.listing.market;
    const related: QuotedMarket[] = [];
    for (const other of this.#byEvent.get(eventId) ?? []) {
      if (other === watched || !isOpen(other) || other.listing.market.venue !== venue) continue;
      if (related.push(other.quoted) === SEEN_MAX.related) break;
    }
    return related;
  }

  #twinOf(watched: WatchedMarket): MarketFacts['twin'] {
    const pair = this.#twins.get(watched.listing.market.id);
    const other = pair && this.#markets.get(pair.id);
    if (!other || !isOpen(other)) return undefined;
    const tradable = other.barePrice === undefined && watched.barePrice === undefined;
    return { ...other.quote, inverted: pair.inverted, tradable };
  }

  #claim(watched: WatchedMarket, nowMs: number): boolean {
    const { mid, hasNewSignal } = watched;
    if (mid === undefined || !pricingTrigger(watched.priced, { nowMs, mid, hasNewSignal })) return false;
    watched.priced = { atMs: nowMs, mid };
    watched.hasNewSignal = false;
    this.#priced.delete(watched);
    this.#priced.add(watched);
    return true;
  }

  #leaveEvent(watched: WatchedMarket): void {
    const { eventId } = watched.listing.market;
    const members = this.#byEvent.get(eventId);
    if (members?.delete(watched) && members.size === 0) this.#byEvent.delete(eventId);
  }
}

const isOpen = ({ listing }: WatchedMarket): boolean => listing.status === 'open';
