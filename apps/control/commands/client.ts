import { messageOf, Refusal } from '#base/errors.ts';
import { readSettings } from '#base/settings.ts';
import type { Page } from '#core/actions/paging.ts';
import { readLocalServer } from '../instance/local-server.ts';

const REPLY_TIMEOUT_MS = 10 * 60_000;

export interface Client {
  readonly url: string;
  readonly token: string;
  request<Reply>(method: string, path: string, body?: unknown): Promise<Reply>;
  /** Every item of a list, newest first. */
  list<Item>(path: string): Promise<Item[]>;
}

function clientOf(url: string, token: string): Client {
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
      const response = await fetch(`${url}/api/v1${path}`, {
        method,
        headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
        body: JSON.stringify(body),
        signal: AbortSignal.timeout(REPLY_TIMEOUT_MS),
      }).catch((error: Error) => {
        throw new Refusal('unavailable', `No server answers at ${url}: ${messageOf(error.cause ?? error)}`);
      });
      const reply = (await response.json().catch(() => undefined)) as
        { error?: { message?: string } } | undefined;
      if (response.ok && reply) return reply as Reply;
      throw new Error(
        reply?.error?.message ?? `${url} answered ${response.status}, and is not a Vigil server.`,
      );
    },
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
