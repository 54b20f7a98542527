import { expect } from 'vitest';

export interface Reply {
  readonly status: number;
  readonly body: any;
}

/** Calls the API over HTTP. `send` gives any reply, and the other methods fail the test unless it is a success. */
export class Api {
  readonly url: string;
  readonly token: string | undefined;
  readonly prefix: string;

  constructor(url: string, token: string | undefined, prefix = '/api/v1') {
    this.url = url;
    this.token = token;
    this.prefix = prefix;
  }

  async send(method: string, path: string, body?: unknown): Promise<Reply> {
    const response = await fetch(this.url + this.prefix + path, {
      method,
      headers: {
        ...(this.token !== undefined && { authorization: `Bearer ${this.token}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
      },
      body: JSON.stringify(body),
    });
    return { status: response.status, body: await response.json() };
  }

  async #succeed(method: string, path: string, body?: unknown): Promise<any> {
    const reply = await this.send(method, path, body);
    expect(reply.status, `${method} ${path}: ${JSON.stringify(reply.body)}`).toBeLessThan(300);
    return reply.body;
  }

  get = (path: string) => this.#succeed('GET', path);
  post = (path: string, body?: unknown) => this.#succeed('POST', path, body);
  put = (path: string, body: unknown) => this.#succeed('PUT', path, body);
  patch = (path: string, body: unknown) => this.#succeed('PATCH', path, body);
  delete = (path: string) => this.#succeed('DELETE', path);

  /** Every item of a list, newest first. */
  async list(path: string): Promise<any[]> {
    const items = [];
    for (let after = ''; ;) {
      const page = await this.get(`${path}${path.includes('?') ? '&' : '?'}limit=500${after}`);
      items.push(...page.items);
      if (page.nextCursor === null) return items;
      after = `&cursor=${page.nextCursor}`;
    }
  }

  /** Waits until a list has an item that matches, and gives it. */
  async find(path: string, matches: (item: any) => unknown = () => true, timeout = 15_000): Promise<any> {
    let found;
    await expect
      .poll(async () => (found = (await this.list(path)).find(matches)), { timeout, interval: 50 })
      .toBeDefined();
    return found;
  }

  get companyId(): string {
    return this.prefix.split('/').at(-1)!;
  }

  inCompany(companyId: string): Api {
    return new Api(this.url, this.token, `/api/v1/companies/${companyId}`);
  }

  withToken(token: string | undefined): Api {
    return new Api(this.url, token, this.prefix);
  }

  /** Follows the company's live updates, as an open page does, until the returned function is called. */
  async watch(onText: (text: string) => void = () => undefined): Promise<() => void> {
    const closing = new AbortController();
    const response = await fetch(`${this.url}${this.prefix}/events`, {
      headers: { authorization: `Bearer ${this.token}` },
      signal: closing.signal,
    });
    expect(response.status).toBe(200);
    response
      .body!.pipeThrough(new TextDecoderStream())
      .pipeTo(new WritableStream({ write: onText }))
      .catch(() => undefined);
    return () => closing.abort();
  }
}
