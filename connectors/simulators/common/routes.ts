import type { IncomingHttpHeaders } from 'node:http';
import { unescape } from 'node:querystring';

export interface Request {
  readonly method: string;
  /** As sent, without the query. */
  readonly path: string;
  readonly query: URLSearchParams;
  /** The values of the route's `:name` segments. */
  readonly params: Readonly<Record<string, string>>;
  readonly headers: IncomingHttpHeaders;
  /** As sent, for signatures that cover it. */
  readonly body: string;
}

export interface Reply {
  readonly status: number;
  /** Sent as JSON. */
  readonly body?: unknown;
  readonly headers?: Readonly<Record<string, string>>;
}

/** Thrown by a handler to answer with the venue's own error. */
export class Rejection extends Error {
  readonly reply: Reply;

  constructor(status: number, body?: unknown, headers: Readonly<Record<string, string>> = {}) {
    super(`${status} ${JSON.stringify(body)}`);
    this.name = 'Rejection';
    this.reply = { status, body, headers };
  }
}

export interface Route {
  readonly method: string;
  /** Such as `/markets/:ticker`. The first route that fits is used. */
  readonly path: string;
  readonly handle: (request: Request) => Reply | Promise<Reply>;
}

export function paramsOf(pattern: string, path: string): Record<string, string> | undefined {
  const wanted = pattern.split('/');
  const given = path.split('/');
  if (wanted.length !== given.length) return undefined;
  const params: Record<string, string> = {};
  for (const [index, segment] of wanted.entries()) {
    const value = given[index] ?? '';
    if (segment.startsWith(':') && value !== '') params[segment.slice(1)] = unescape(value);
    else if (segment !== value) return undefined;
  }
  return params;
}
