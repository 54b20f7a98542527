import { Refusal } from '#base/errors.ts';
import { pause } from '#base/repeat.ts';
import { isFields, readFields, readList, Unreadable, type Fields } from '../frames/fields.ts';
import { backoffMs } from '../venue/backoff.ts';
import { NoReply, requestOnce, type VenueReply } from '../venue/http.ts';
import { TokenBucket } from '../venue/token-bucket.ts';
import type { Link } from './link.ts';

const READ_ATTEMPTS_MAX = 3;
const PAGES_MAX = 500;

export type Query = Readonly<Record<string, string | number | boolean | readonly string[] | undefined>>;

/** A list repeats its key, which is how Gamma takes several values. */
export function withQuery(url: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([name, value]) =>
    [value ?? []].flat().map((one): [string, string] => [name, String(one)]),
  );
  return pairs.length > 0 ? `${url}?${new URLSearchParams(pairs).toString()}` : url;
}

/** Errors are usually `{"error": text}`, but some are plain text and some are a web page. */
export function complaintOf({ status, json, text }: VenueReply): string {
  const stated = isFields(json) ? [json.error, json.errorMsg, json.error_msg].find(Boolean) : undefined;
  if (typeof stated === 'string') return stated;
  return json === undefined && /^[^<]+$/.test(text) ? text : `HTTP ${status}`;
}

export function bodyOf(url: string, reply: VenueReply): unknown {
  const { pathname } = new URL(url);
  if (reply.status !== 200) {
    const code = reply.status === 401 || reply.status === 403 ? 'forbidden' : 'unavailable';
    throw new Refusal(code, `${pathname} answered ${reply.status}: ${complaintOf(reply)}`);
  }
  if (reply.json === undefined && reply.text.trim())
    throw new Unreadable(`the reply of ${pathname} is not JSON`);
  return reply.json;
}

/** Asks again after a failure that may pass. Only for requests that are safe to repeat. */
export async function patiently(signal: AbortSignal, ask: () => Promise<VenueReply>): Promise<VenueReply> {
  for (let attempt = 1; attempt < READ_ATTEMPTS_MAX; attempt++) {
    try {
      const reply = await ask();
      if (reply.status < 500 && reply.status !== 425 && reply.status !== 429) return reply;
    } catch (error) {
      if (!(error instanceof NoReply)) throw error;
    }
    await pause(backoffMs(attempt), signal);
  }
  return ask();
}

export interface Page {
  readonly rows: readonly unknown[];
  readonly next: unknown;
}

/** Follows a cursor to its end. A list that goes round in a circle is refused rather than cut short. */
export async function* pagesOf(
  readPage: (cursor: string | undefined) => Promise<Page>,
): AsyncGenerator<readonly unknown[]> {
  const seen = new Set<string>();
  let cursor: string | undefined;
  while (seen.size < PAGES_MAX) {
    const { rows, next } = await readPage(cursor);
    yield rows;
    if (next === undefined || next === null || next === '') return;
    if (typeof next !== 'string') throw new Unreadable('a cursor is not text');
    if (seen.has(next)) throw new Unreadable('a list repeats its pages');
    seen.add((cursor = next));
  }
  throw new Unreadable(`a list has more than ${PAGES_MAX} pages`);
}

/** The routes that need no key. */
export class PublicApi {
  readonly #link: Link;
  /** Under the tightest limit of any route that is used: 200 in ten seconds. */
  readonly #reads = new TokenBucket({ capacity: 50, refillPerSecond: 15 });

  constructor(link: Link) {
    this.#link = link;
  }

  async get(url: string, query?: Query): Promise<unknown> {
    return bodyOf(url, await this.#ask('GET', withQuery(url, query)));
  }

  /** Undefined when the venue has no such thing. */
  async find(url: string, query?: Query): Promise<unknown> {
    const reply = await this.#ask('GET', withQuery(url, query));
    return reply.status === 404 ? undefined : (bodyOf(url, reply) ?? undefined);
  }

  /** A token without a book is left out. */
  async books(tokenIds: readonly string[]): Promise<Fields[]> {
    const url = `${this.#link.hosts.clob}/books`;
    const reply = await this.#ask('POST', url, JSON.stringify(tokenIds.map((id) => ({ token_id: id }))));
    return reply.status === 404 ? [] : readList('the books', bodyOf(url, reply)).filter(isFields);
  }

  gammaPages(list: 'markets' | 'events', query: Query): AsyncGenerator<readonly unknown[]> {
    return pagesOf(async (cursor) => {
      const paged = { version: ['v1', 'v2'], ...query, limit: 100, after_cursor: cursor };
      const page = readFields('a page', await this.get(`${this.#link.hosts.gamma}/${list}/keyset`, paged));
      return { rows: readList(list, page[list]), next: page.next_cursor };
    });
  }

  async dataRows(path: string, query: Query): Promise<unknown[]> {
    const pages = pagesOf(async (cursor) => {
      const page = readFields('a page', await this.get(this.#link.hosts.data + path, { ...query, cursor }));
      const { has_more: hasMore, next_cursor: next } = readFields('pagination', page.pagination);
      if (hasMore === true && !next) throw new Unreadable('a list has more rows but no cursor');
      return { rows: readList('data', page.data), next: hasMore === false ? undefined : next };
    });
    return (await Array.fromAsync(pages)).flat();
  }

  #ask(method: string, url: string, body?: string): Promise<VenueReply> {
    const { signal, timings } = this.#link;
    return patiently(signal, async () => {
      await this.#reads.take(1, signal);
      return requestOnce({ method, url, body, signal, timeoutMs: timings.requestMs });
    });
  }
}
