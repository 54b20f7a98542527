import { pause } from '#base/repeat.ts';
import type { MarketEvent } from '#markets/events.ts';
import type { PriceGrid } from '#markets/price-grid.ts';
import type { Fields } from '../frames/fields.ts';
import type { FrameEvent } from '../frames/mapper.ts';
import { Channel } from './channel.ts';
import { ID_PREFIX, outcomeOfToken, type Tokens } from './gamma-row.ts';
import type { Link } from './link.ts';
import { PolymarketFrameMapper } from './market-frames.ts';
import type { PublicApi } from './rest.ts';
import { WatchedBook } from './watched-book.ts';

/** Each has two assets, and a socket with more than 200 is prone to stall. */
const MARKETS_MAX = 100;
/** With no data and no comparison for this many rounds, nothing vouches for the books. */
const UNVOUCHED_ROUNDS_MAX = 3;

export interface StreamOwner {
  onGrid(marketId: string, grid: PriceGrid): void;
  /** The socket's word on a result is only a reason to ask Gamma. */
  onResolved(): void;
}

const assetsOf = ({ tokens }: WatchedBook): string[] => [tokens.yes, tokens.no];

/** The books and trades of the markets on one socket. */
export class BookStream {
  readonly channel: Channel;
  readonly #link: Link;
  readonly #owner: StreamOwner;
  readonly #books = new Map<string, WatchedBook>();
  readonly #mapper = new PolymarketFrameMapper((marketId, token) =>
    outcomeOfToken(this.#books.get(marketId)!.tokens, token),
  );
  #heardAtMs = 0;
  #comparedAtMs = 0;

  constructor(link: Link, owner: StreamOwner) {
    this.#link = link;
    this.#owner = owner;
    this.channel = new Channel(link, 'market', {
      subscription: () => ({
        type: 'market',
        assets_ids: [...this.#books.values()].flatMap(assetsOf),
        custom_feature_enabled: true,
      }),
      onOpen: () => this.#books.forEach((book) => this.#awaitSnapshot(book)),
      onMessage: (message) => this.#read(message),
      onGarbled: () => this.#distrust(this.#books.keys(), 'A message could not be read.'),
      onLost: (reason) => this.#distrust(this.#books.keys(), reason),
    });
  }

  get marketIds(): string[] {
    return [...this.#books.keys()];
  }

  get hasRoom(): boolean {
    return this.#books.size < MARKETS_MAX;
  }

  add(marketId: string, tokens: Tokens): void {
    const book = new WatchedBook(tokens);
    this.#books.set(marketId, book);
    this.#subscribe(book);
  }

  remove(marketId: string): void {
    const book = this.#books.get(marketId);
    if (book) this.channel.send({ operation: 'unsubscribe', assets_ids: assetsOf(book) });
    this.#books.delete(marketId);
  }

  /** Asks again for every snapshot that is wanted or overdue. */
  chaseSnapshots(): void {
    if (this.channel.health.state !== 'streaming') return;
    const { snapshotDeadlineMs } = this.#link.timings;
    const nowMs = performance.now();
    for (const [marketId, book] of this.#books) {
      if (book.fault === undefined || nowMs < book.askAgainAtMs) continue;
      if (book.askAgainAtMs >= book.askedAtMs + snapshotDeadlineMs) {
        const anyTrusted = this.#books.values().some(({ fault }) => fault === undefined);
        if (!anyTrusted && this.#heardAtMs < book.askedAtMs)
          return this.channel.reconnect('no snapshot came');
        this.#distrust([marketId], 'No snapshot came in time.');
      }
      // Subscribing twice gives no new snapshot.
      this.channel.send({ operation: 'unsubscribe', assets_ids: assetsOf(book) });
      this.#subscribe(book);
    }
  }

  /** The feed can stall while its pings are still answered. */
  async compare(api: PublicApi): Promise<void> {
    const { signal, timings } = this.#link;
    const trusted = [...this.#books.values()].filter(({ fault }) => fault === undefined);
    if (trusted.length === 0) return;
    const beganAtMs = performance.now();
    for (const book of trusted) book.beginComparison();
    await pause(timings.skewMs, signal);
    const replies = await api.books(trusted.map(({ tokens }) => tokens.yes)).catch((error: unknown) => {
      const unvouchedMs = performance.now() - Math.max(this.#heardAtMs, this.#comparedAtMs);
      if (unvouchedMs > UNVOUCHED_ROUNDS_MAX * timings.compareMs) this.channel.reconnect('it fell silent');
      throw error;
    });
    await pause(timings.skewMs, signal);
    this.#comparedAtMs = performance.now();

    const byToken = new Map(replies.map((reply) => [reply.asset_id, reply]));
    const wrong = [...this.#books].filter(
      ([, book]) => book.isComparable && this.#differs(book, byToken.get(book.tokens.yes)),
    );
    this.#distrust(new Map(wrong).keys(), "The streamed book differs from the venue's.");
    if (wrong.length > 0 && this.#heardAtMs < beganAtMs) this.channel.reconnect('it stalled');
  }

  #differs(book: WatchedBook, reply: Fields | undefined): boolean {
    if (!reply) return book.differsFrom({ bids: [], asks: [] });
    try {
      const events = this.#mapper.map({ ...reply, event_type: 'book' }, Date.now());
      for (const event of events)
        if (event.kind === 'terms') this.#owner.onGrid(event.marketId, event.terms.grid!);
      return events.some((event) => event.kind === 'snapshot' && book.differsFrom(event));
    } catch (error) {
      this.#link.warn('a book could not be compared', error);
      return true;
    }
  }

  #read(message: Fields): void {
    const marketId = typeof message.market === 'string' ? ID_PREFIX + message.market : undefined;
    // Announcements cover the whole exchange.
    if (marketId !== undefined && !this.#books.has(marketId)) return;
    if (message.event_type === 'market_resolved') return this.#owner.onResolved();
    let events: FrameEvent[];
    try {
      events = this.#mapper.map(message, Date.now());
    } catch (error) {
      this.#link.warn('a market message was skipped', error);
      return this.#distrust(marketId ? [marketId] : this.#books.keys(), 'A message could not be read.');
    }
    if (events.length > 0) this.#heardAtMs = performance.now();
    this.#link.emit(events.flatMap((event) => this.#take(event)));
    if (marketId && message.event_type === 'tick_size_change')
      this.#distrust([marketId], 'The tick changed.');
  }

  #take(event: FrameEvent): MarketEvent[] {
    if (event.kind === 'terms') this.#owner.onGrid(event.marketId, event.terms.grid!);
    if (event.kind === 'trade') return [event];
    if (event.kind !== 'snapshot' && event.kind !== 'level') return [];
    const book = this.#books.get(event.marketId);
    book?.apply(event);
    return book && book.fault === undefined ? [event] : [];
  }

  #distrust(marketIds: Iterable<string>, reason: string): void {
    const gaps: MarketEvent[] = [];
    for (const marketId of marketIds) {
      const book = this.#books.get(marketId);
      if (!book || book.fault === reason) continue;
      // Not at once, or a snapshot that can never be read would be asked for without pause.
      book.askAgainAtMs = book.askedAtMs + this.#link.timings.skewMs;
      const gap = { kind: 'gap', atMs: Date.now(), marketId, reason } as const;
      book.apply(gap);
      gaps.push(gap);
    }
    this.#link.emit(gaps);
  }

  #subscribe(book: WatchedBook): void {
    this.channel.send({ operation: 'subscribe', assets_ids: assetsOf(book), custom_feature_enabled: true });
    this.#awaitSnapshot(book);
  }

  #awaitSnapshot(book: WatchedBook): void {
    book.askedAtMs = performance.now();
    book.askAgainAtMs = book.askedAtMs + this.#link.timings.snapshotDeadlineMs;
  }
}
