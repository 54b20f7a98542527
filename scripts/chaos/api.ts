import { until } from './waiting.ts';
import type { Vigils } from './vigils.ts';

const TIMEOUT_MS = 8_000;
const RETRY_MS = 150;

export interface Reply<Body> {
  readonly status: number;
  readonly body: Body;
}

/** Calls whichever Vigil is current. */
export class Api {
  /** Calls that were made again, unchanged, because no answer came. */
  repeats = 0;
  readonly #vigils: Vigils;
  readonly #prefix: string;
  readonly #timeoutMs: number;

  constructor(vigils: Vigils, companyId?: string, timeoutMs = TIMEOUT_MS) {
    this.#timeoutMs = timeoutMs;
    this.#vigils = vigils;
    this.#prefix = companyId ? `/api/v1/companies/${companyId}` : '/api/v1';
  }

  /** Repeats the call until it gets an answer that is not a server's error. */
  async send<Body>(method: string, path: string, body?: object): Promise<Reply<Body>> {
    let attempts = 0;
    const attempt = async (): Promise<Reply<Body> | false> => {
      const { url } = this.#vigils.current;
      if (++attempts === 2) this.repeats++;
      try {
        const response = await fetch(url + this.#prefix + path, {
          method,
          headers: {
            authorization: `Bearer ${this.#vigils.token}`,
            ...(body && { 'content-type': 'application/json' }),
          },
          body: JSON.stringify(body),
          signal: method === 'GET' ? null : AbortSignal.timeout(this.#timeoutMs),
        });
        const reply = { status: response.status, body: (await response.json()) as Body };
        return reply.status < 500 && reply;
      } catch {
        return false;
      }
    };
    return until(`an answer to ${method} ${path}`, attempt, RETRY_MS);
  }

  /** Throws unless it succeeds, or is refused with the `tolerated` status. */
  async call<Body>(method: string, path: string, body?: object, tolerated?: number): Promise<Body> {
    const reply = await this.send<Body>(method, path, body);
    if (reply.status < 300 || reply.status === tolerated) return reply.body;
    throw new Error(`${method} ${path} got ${reply.status}: ${JSON.stringify(reply.body)}`);
  }
}
