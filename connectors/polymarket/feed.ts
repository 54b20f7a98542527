import type { Repeating } from '#base/repeat.ts';
import type { MarketEvent } from '#markets/events.ts';
import type { PriceGrid } from '#markets/price-grid.ts';
import type { Catalogued, FeedHealth } from '../venue/connection.ts';
import { BookStream } from './book-stream.ts';
import { cataloguedOf, type Catalogue } from './catalogue.ts';
import type { Link } from './link.ts';
import type { PublicApi } from './rest.ts';

function changesBetween(
  before: Catalogued | undefined,
  { market, status, result }: Catalogued,
): MarketEvent[] {
  const about = { atMs: Date.now(), marketId: market.id };
  const events: MarketEvent[] = [];
  if (JSON.stringify(market) !== JSON.stringify(before?.market))
    events.push({ kind: 'listed', ...about, market });
  if (result && !before?.result)
    events.push({ kind: 'settled', ...about, payout: result.payout, source: 'official' });
  if (status !== 'settled' && status !== before?.status) events.push({ kind: 'status', ...about, status });
  if (status === 'closed' && before && before.status !== 'closed') {
    events.push({ kind: 'gap', ...about, reason: 'The market has closed.' });
  }
  return events;
}

/** The followed markets: terms, status and results from Gamma, and books from as many sockets as they need. */
export class Feed {
  readonly #link: Link;
  readonly #api: PublicApi;
  readonly #catalogue: Catalogue;
  /** What the listener was last told of each. */
  readonly #followed = new Map<string, Catalogued>();
  readonly #streams = new Set<BookStream>();
  readonly #stopping = new Set<Promise<void>>();
  #refreshing: Repeating | undefined;

  constructor(link: Link, api: PublicApi, catalogue: Catalogue) {
    this.#link = link;
    this.#api = api;
    this.#catalogue = catalogue;
    link.own({
      stop: async () => {
        for (const stream of this.#streams) this.#retire(stream);
        await Promise.all(this.#stopping);
      },
    });
  }

  get healths(): FeedHealth[] {
    return [...this.#streams].map(({ channel }) => channel.health);
  }

  follow(markets: readonly Catalogued[]): void {
    const wanted = new Set(markets.map(({ market }) => market.id));
    for (const marketId of this.#followed.keys()) if (!wanted.has(marketId)) this.#followed.delete(marketId);
    const added = markets.filter(({ market }) => !this.#followed.has(market.id));
    this.#tell(added);
    this.#arrangeStreams();
    if (!added.some(({ result }) => !result)) return;
    if (!this.#refreshing) this.#startChores();
    else if (added.some(({ market }) => !this.#catalogue.known(market.id))) this.#refreshing.hurry();
  }

  #startChores(): void {
    const link = this.#link;
    this.#refreshing = link.every(link.timings.refreshMs, 'refreshing markets', () => this.#refresh());
    link.every(link.timings.skewMs / 2, 'asking for snapshots', () => {
      for (const stream of this.#streams) stream.chaseSnapshots();
    });
    link.every(link.timings.compareMs, 'comparing books', async () => {
      await Promise.all([...this.#streams].map((stream) => stream.compare(this.#api)));
    });
  }

  async #refresh(): Promise<void> {
    const unsettled = [...this.#followed].flatMap(([marketId, { result }]) => (result ? [] : marketId));
    await this.#catalogue.lookUp(unsettled);
    const stillFollowed = unsettled.filter((marketId) => this.#followed.has(marketId));
    this.#tell(stillFollowed.flatMap((marketId) => this.#catalogue.known(marketId) ?? []).map(cataloguedOf));
    this.#arrangeStreams();
  }

  #tell(entries: readonly Catalogued[]): void {
    const events = entries.flatMap((entry) => {
      const before = this.#followed.get(entry.market.id);
      this.#followed.set(entry.market.id, entry);
      return changesBetween(before, entry);
    });
    this.#link.emit(events);
  }

  #setGrid(marketId: string, grid: PriceGrid): void {
    const entry = this.#followed.get(marketId);
    this.#catalogue.setGrid(marketId, grid);
    if (!entry || entry.market.grid[0]?.step === grid[0]?.step) return;
    this.#tell([{ ...entry, market: { ...entry.market, grid } }]);
  }

  #arrangeStreams(): void {
    if (this.#link.signal.aborted) return;
    const trading = [...this.#followed].filter(([, { status }]) => status === 'open' || status === 'paused');
    const unplaced = new Set(new Map(trading).keys());
    for (const stream of this.#streams) {
      for (const marketId of stream.marketIds) if (!unplaced.delete(marketId)) stream.remove(marketId);
    }
    for (const marketId of unplaced) {
      const tokens = this.#catalogue.known(marketId)?.tokens;
      if (tokens) this.#streamWithRoom().add(marketId, tokens);
    }
    for (const stream of this.#streams) if (stream.marketIds.length === 0) this.#retire(stream);
  }

  #streamWithRoom(): BookStream {
    const stream =
      this.#streams.values().find(({ hasRoom }) => hasRoom) ??
      new BookStream(this.#link, {
        onGrid: (marketId, grid) => this.#setGrid(marketId, grid),
        onResolved: () => this.#refreshing?.hurry(),
      });
    this.#streams.add(stream);
    return stream;
  }

  #retire(stream: BookStream): void {
    this.#streams.delete(stream);
    const stopped: Promise<void> = stream.channel.stop().finally(() => this.#stopping.delete(stopped));
    this.#stopping.add(stopped);
  }
}
