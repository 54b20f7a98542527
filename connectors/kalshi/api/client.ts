import { messageOf, Refusal } from '#base/errors.ts';
import { pause } from '#base/repeat.ts';
import { readFields, readList, Unreadable, type Fields } from '../../frames/fields.ts';
import { backoffMs } from '../../venue/backoff.ts';
import { requestOnce, type VenueReply } from '../../venue/http.ts';
import { TokenBucket } from '../../venue/token-bucket.ts';
import { isClockComplaint, isRegionComplaint, readComplaint, refusalOf, type Complaint } from './errors.ts';
import type { Hosts } from './hosts.ts';
import { signerOf, type KalshiKey, type Signer } from './key.ts';
import type { Pace } from './pace.ts';

export type Query = Readonly<Record<string, string | number | readonly string[] | undefined>>;

export const CALL_TOKENS = 10;
/** For a cancel, and for reading one order. */
export const CHEAP_CALL_TOKENS = 2;
/** Kalshi accepts a signature stamped this far from its own clock. */
export const SIGNATURE_WINDOW_MS = 30_000;
const ANONYMOUS_BURST_CALLS = 3;
const READ_ATTEMPTS = 3;
const PAGE_ROWS = 1_000;
const PAGES_MAX = 500;

/** Kalshi's REST interface: signing, rate limits, paging, and what its refusals say of this key and place. */
export class KalshiClient {
  readonly hosts: Hosts;
  readonly pace: Pace;
  readonly signal: AbortSignal;
  /** Both start at the lowest tier's limits. */
  readonly reads: TokenBucket;
  readonly writes = new TokenBucket({ capacity: 100, refillPerSecond: 100 });
  /** Why Kalshi will not serve this key or region. It never clears. */
  blocked: string | undefined;
  /** Clears with the next signature that Kalshi accepts. */
  clockFault: string | undefined;
  readonly #balanceReads: TokenBucket;
  readonly #sign: Signer | undefined;

  constructor(hosts: Hosts, key: KalshiKey | undefined, pace: Pace, signal: AbortSignal) {
    this.hosts = hosts;
    this.pace = pace;
    this.signal = signal;
    this.#sign = key && signerOf(key);
    this.#balanceReads = new TokenBucket({ capacity: 1, refillPerSecond: pace.balanceCallsPerSecond });
    this.reads = new TokenBucket({
      capacity: key ? 200 : ANONYMOUS_BURST_CALLS * CALL_TOKENS,
      refillPerSecond: key ? 200 : pace.anonymousCallsPerSecond * CALL_TOKENS,
    });
  }

  socketHeaders(): Record<string, string> {
    return this.#sign?.(Date.now(), 'GET', this.hosts.socketUrl) ?? {};
  }

  /** One attempt, at once, stamped `atMs`. Its caller has taken the tokens. */
  async call(
    method: 'GET' | 'POST' | 'DELETE',
    path: string,
    { query = {}, body, atMs = Date.now() }: { query?: Query; body?: unknown; atMs?: number },
  ): Promise<VenueReply> {
    const target = new URL(this.hosts.restUrl + path);
    for (const [name, values] of Object.entries(query)) {
      for (const value of [values ?? []].flat()) target.searchParams.append(name, String(value));
    }
    const reply = await requestOnce({
      method,
      url: target.href,
      headers: this.#sign?.(atMs, method, target.href),
      body: body === undefined ? undefined : JSON.stringify(body),
      timeoutMs: this.pace.requestTimeoutMs,
      signal: this.signal,
    });
    if (reply.status === 429) (method === 'GET' ? this.reads : this.writes).empty();
    if (reply.status >= 400) this.#heed(method, path, readComplaint(reply));
    else if (reply.status < 300 && path.startsWith('/portfolio/')) this.clockFault = undefined;
    return reply;
  }

  /** Waits for its tokens and retries passing failures. Whatever `read` cannot read is a `Refusal` too. */
  async get<T>(path: string, query: Query, read: (body: Fields, reply: VenueReply) => T): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      let failure: Refusal;
      try {
        if (path === '/portfolio/balance') await this.#balanceReads.take(1, this.signal);
        await this.reads.take(
          path.startsWith('/portfolio/orders/') ? CHEAP_CALL_TOKENS : CALL_TOKENS,
          this.signal,
        );
        const reply = await this.call('GET', path, { query });
        if (reply.status === 200) return read(readFields('the reply', reply.json), reply);
        failure = refusalOf(path, readComplaint(reply));
      } catch (error) {
        const what =
          error instanceof Unreadable ? `reply to GET ${path} cannot be read` : 'reply did not come';
        failure = new Refusal('unavailable', `Kalshi's ${what}: ${messageOf(error)}`);
      }
      if (failure.code !== 'unavailable' || attempt === READ_ATTEMPTS || this.signal.aborted) throw failure;
      await pause(backoffMs(attempt), this.signal);
    }
  }

  async *pages(path: string, query: Query, listName: string): AsyncGenerator<readonly unknown[]> {
    const cursors = new Set<string>();
    for (let cursor: string | undefined; ;) {
      const page = await this.get(path, { limit: PAGE_ROWS, ...query, cursor }, (body) => ({
        rows: readList(listName, body[listName]),
        next: typeof body.cursor === 'string' ? body.cursor : '',
      }));
      // Given a cursor that it does not know, Kalshi silently starts again from the first page.
      if (cursors.has(page.next)) throw new Refusal('unavailable', `Kalshi's pages of ${path} repeat`);
      yield page.rows;
      if (page.next === '') return;
      cursors.add((cursor = page.next));
      if (cursors.size === PAGES_MAX) throw new Refusal('too_large', `${path} has over ${PAGES_MAX} pages`);
    }
  }

  async list(path: string, query: Query, listName: string): Promise<unknown[]> {
    return (await Array.fromAsync(this.pages(path, query, listName))).flat();
  }

  #heed(method: string, path: string, complaint: Complaint): void {
    const { status, text } = complaint;
    // A key that trades well may still be denied these.
    const isExtra = /^\/(api_keys|account|communications|portfolio\/subaccounts)/.test(path);
    if (isClockComplaint(complaint)) {
      this.clockFault = `this machine's clock is over 30 seconds from Kalshi's (${text})`;
    } else if (isExtra && status === 403) {
      return;
    } else if (isRegionComplaint(complaint)) {
      this.blocked ??= `Kalshi refuses this location (${text})`;
    } else if (this.#sign && (status === 401 || status === 403)) {
      this.blocked ??= `Kalshi refuses this key (${text})`;
    } else if (status === 410 && method !== 'GET') {
      this.blocked ??= `Kalshi has retired the order route that this version of Vigil uses (${text})`;
    }
  }
}
