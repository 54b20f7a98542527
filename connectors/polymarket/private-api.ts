import type { ApiKeyCreds } from '@polymarket/clob-client-v2';
import { readFields, readList, Unreadable } from '../frames/fields.ts';
import { requestOnce, type VenueReply } from '../venue/http.ts';
import { TokenBucket } from '../venue/token-bucket.ts';
import type { Holds } from './holds.ts';
import type { Link } from './link.ts';
import { bodyOf, complaintOf, pagesOf, patiently, withQuery, type PublicApi, type Query } from './rest.ts';
import { readClockOffsetMs } from './service.ts';
import type { Signer } from './signer.ts';

const [FIRST_CURSOR, END_CURSOR] = ['MA==', 'LTE='];

interface Call {
  readonly method: 'GET' | 'POST' | 'DELETE';
  readonly path: string;
  readonly query?: Query | undefined;
  readonly body?: object;
  readonly timeoutMs?: number;
}

/** The CLOB's routes that need a key. */
export class PrivateApi {
  /** What to add to our clock to get the venue's. */
  clockOffsetMs = 0;
  readonly #link: Link;
  readonly #api: PublicApi;
  readonly #signer: Signer;
  readonly #holds: Holds;
  readonly #reads = new TokenBucket({ capacity: 100, refillPerSecond: 40 });
  #credentials: Promise<ApiKeyCreds> | undefined;

  constructor(link: Link, api: PublicApi, signer: Signer, holds: Holds) {
    this.#link = link;
    this.#api = api;
    this.#signer = signer;
    this.#holds = holds;
  }

  /** They follow from the wallet's key, so they are fetched once for each connection and never stored. */
  credentials(): Promise<ApiKeyCreds> {
    return (this.#credentials ??= this.#fetchCredentials().catch((error: unknown) => {
      this.#credentials = undefined;
      throw error;
    }));
  }

  /** Signs now, and gives the function that sends, once. Nothing can come between a last check and that. */
  async sign({ method, path, query, body: fields, timeoutMs }: Call): Promise<() => Promise<VenueReply>> {
    const body = fields && JSON.stringify(fields);
    const signed = { method, requestPath: path, body };
    const headers = await this.#signer.requestHeaders(await this.credentials(), signed, this.#seconds());
    return () => this.#send(method, withQuery(path, query), headers, body, timeoutMs);
  }

  /** For what is safe to repeat, since a 401 has it sent again on a corrected clock. */
  call(call: Call): Promise<VenueReply> {
    return this.#authenticated(async () => (await this.sign(call))());
  }

  async get(path: string, query?: Query): Promise<unknown> {
    return bodyOf(this.#link.hosts.clob + path, await this.#read(path, query));
  }

  /** For a route whose reply says nothing beyond its status. */
  async prompt(path: string, query: Query): Promise<void> {
    const reply = await this.#read(path, query);
    if (reply.status !== 200) bodyOf(this.#link.hosts.clob + path, reply);
  }

  /** A missing thing comes as a 404, as `null` or as nothing at all. */
  async find(path: string): Promise<unknown> {
    const reply = await this.#read(path);
    return reply.status === 404 ? undefined : bodyOf(this.#link.hosts.clob + path, reply) || undefined;
  }

  async list(path: string, query?: Query): Promise<unknown[]> {
    const pages = pagesOf(async (cursor = FIRST_CURSOR) => {
      const body = await this.get(path, { ...query, next_cursor: cursor });
      const page = Array.isArray(body) ? { data: body } : readFields('a page', body);
      const next = 'next_cursor' in page && page.next_cursor !== END_CURSOR ? page.next_cursor : undefined;
      return { rows: readList('data', page.data), next };
    });
    return (await Array.fromAsync(pages)).flat();
  }

  #read(path: string, query?: Query): Promise<VenueReply> {
    return patiently(this.#link.signal, async () => {
      await this.#reads.take(1, this.#link.signal);
      return this.call({ method: 'GET', path, query });
    });
  }

  async #authenticated(ask: () => Promise<VenueReply>): Promise<VenueReply> {
    const first = await ask();
    if (first.status !== 401) return first;
    await this.#syncClock();
    const second = await ask();
    if (second.status === 401) this.#holds.block(`Polymarket refuses this key: ${complaintOf(second)}`);
    return second;
  }

  async #fetchCredentials(): Promise<ApiKeyCreds> {
    await this.#syncClock();
    const ask = (method: string, path: string): Promise<VenueReply> =>
      patiently(this.#link.signal, () =>
        this.#authenticated(async () =>
          this.#send(method, path, await this.#signer.keyHeaders(this.#seconds())),
        ),
      );
    const derive = (): Promise<VenueReply> => ask('GET', '/auth/derive-api-key');
    let reply = await derive();
    if (reply.status === 400 || reply.status === 404) reply = await ask('POST', '/auth/api-key');
    // An earlier attempt, whose reply was lost, may have created it.
    if (reply.status === 400) reply = await derive();
    const body = bodyOf(`${this.#link.hosts.clob}/auth`, reply);
    const {
      apiKey: key,
      secret,
      passphrase,
    } = readFields('the credentials', typeof body === 'object' ? body : null);
    if (!isText(key) || !isText(secret) || !isText(passphrase))
      throw new Unreadable('the credentials are incomplete');
    this.#link.keepSecret(key, secret, passphrase);
    return { key, secret, passphrase };
  }

  async #send(
    method: string,
    path: string,
    headers: Record<string, string>,
    body?: string,
    timeoutMs = this.#link.timings.requestMs,
  ): Promise<VenueReply> {
    const { hosts, signal } = this.#link;
    const reply = await requestOnce({ method, url: hosts.clob + path, headers, body, signal, timeoutMs });
    // A proxy's error may repeat the request's headers.
    const signature = headers.POLY_SIGNATURE!;
    if (reply.text.includes(signature)) this.#link.keepSecret(signature);
    this.#holds.learnFromStatus(reply);
    return reply;
  }

  async #syncClock(): Promise<void> {
    this.clockOffsetMs = await readClockOffsetMs(this.#api, this.#link.hosts);
  }

  #seconds(): number {
    return Math.floor((Date.now() + this.clockOffsetMs) / 1_000);
  }
}

const isText = (value: unknown): value is string => typeof value === 'string' && value !== '';
