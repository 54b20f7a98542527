import type { z } from 'zod';
import type { Reply, Request, Route } from '../../common/routes.ts';
import { badRequest } from '../errors.ts';
import type { Venue } from '../state.ts';

export function ok(body: unknown): Reply {
  return { status: 200, body };
}

/** A route that answers 200 with whatever `read` returns. */
export function get(path: string, read: (request: Request) => unknown): Route {
  return { method: 'GET', path, handle: (request) => ok(read(request)) };
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function bodyOf<Body>(request: Request, schema: z.ZodType<Body>, complaint: string): Body {
  const parsed = schema.safeParse(parseJson(request.body));
  if (!parsed.success) throw badRequest(complaint);
  return parsed.data;
}

export function wholeNumber(query: URLSearchParams, name: string): number | undefined {
  const text = query.get(name);
  if (!text) return undefined;
  if (!/^\d{1,15}$/.test(text)) throw badRequest(`invalid ${name}`);
  return Number(text);
}

/** The moment whose state this read shows. */
export function readMomentMs(venue: Venue, request: Request): number {
  return venue.faults.strikes('laggingRead', request) ? venue.nowMs() - venue.faults.delayMs : Infinity;
}

export function pageOf<Row>(
  rows: readonly Row[],
  cursor: string | null,
  size: number,
): { rows: Row[]; next: string | undefined } {
  const offsetText = cursor ? Buffer.from(cursor, 'base64').toString() : '0';
  if (!/^\d{1,9}$/.test(offsetText)) throw badRequest('invalid cursor');
  const end = Number(offsetText) + size;
  return { rows: rows.slice(end - size, end), next: end < rows.length ? btoa(String(end)) : undefined };
}
