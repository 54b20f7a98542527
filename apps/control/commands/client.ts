import { Readable } from 'node:stream';
import { messageOf, Refusal } from '#base/errors.ts';
import { readSettings } from '#base/settings.ts';
import type { Page } from '#core/actions/paging.ts';
import { readLocalServer } from '../instance/local-server.ts';

const REPLY_TIMEOUT_MS = 10 * 60_000;

export interface Client {
  readonly url: string;
  readonly token: string;
  request<Reply>(method: string, path: string, body?: unknown): Promise<Reply>;
  /** For a reply that is not JSON, and may take any time. */
  download(path: string): Promise<Readable>;
  /** Every item of a list, newest first. */
  list<Item>(path: string): Promise<Item[]>;
}

function clientOf(url: string, token: string): Client {
  const notVigil = ({ status }: Response): string => `${url} answered ${status}, and is not a Vigil server.`;

  async function send(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<Response> {
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: JSON.stringify(body),
      signal,
    }).catch((error: Error) => {
      throw new Refusal('unavailable', `No server answers at ${url}: ${messageOf(error.cause ?? error)}`);
    });
    if (response.ok) return response;
    const reply = (await response.json().catch(() => undefined)) as
      { error?: { message?: string } } | undefined;
    throw new Error(reply?.error?.message ?? notVigil(response));
  }

  return {
    url,
    token,
    async list<Item>(path: string): Promise<Item[]> {
      const all: Item[] = [];
      for (let after: string | null = ''; after !== null;) {
        const page: Page<Item> = await this.request(
          'GET',
          `${path}${path.includes('?') ? '&' : '?'}limit=500${after}`,
        );
        all.push(...page.items);
        after = page.nextCursor && `&cursor=${page.nextCursor}`;
      }
      return all;
    },
    async request<Reply>(method: string, path: string, body?: unknown): Promise<Reply> {
      const response = await send(method, path, body, AbortSignal.timeout(REPLY_TIMEOUT_MS));
      return (await response.json().catch(() => Promise.reject(new Error(notVigil(response))))) as Reply;
    },
    download: async (path) => Readable.fromWeb((await send('POST', path)).body!),
  };
}

/** The server at VIGIL_URL, or else the one that is running on this data directory. */
export async function findServer(dataDir: string): Promise<Client | undefined> {
  const { serverUrl, token } = readSettings();
  if (serverUrl === undefined) {
    const local = await readLocalServer(dataDir);
    return local && clientOf(local.url, token ?? local.token);
  }
  // The local token is never sent to an address that someone typed.
  if (token === undefined)
    throw new Refusal('unauthenticated', 'VIGIL_URL is set, so set VIGIL_TOKEN to an API token too.');
  return clientOf(serverUrl.replace(/\/+$/, ''), token);
}

export async function requireServer(dataDir: string): Promise<Client> {
  const client = await findServer(dataDir);
  if (client) return client;
  throw new Refusal(
    'unavailable',
    `Vigil is not running on ${dataDir}. Start it, or set VIGIL_URL and VIGIL_TOKEN.`,
  );
}
