import { messageOf } from '#base/errors.ts';

const TIMEOUT_MS = 10_000;
const REPLY_BYTES_MAX = 32_000_000;

export interface VenueRequest {
  readonly method: string;
  readonly url: string;
  readonly headers?: Readonly<Record<string, string>>;
  /** JSON text, exactly as it was signed. */
  readonly body?: string | undefined;
  readonly timeoutMs?: number | undefined;
  readonly signal: AbortSignal;
}

export interface VenueReply {
  readonly status: number;
  readonly headers: Headers;
  readonly text: string;
  /** Undefined when the text is not JSON. */
  readonly json: unknown;
}

/** No whole reply came, so the request may or may not have been acted on. Its message holds no header or body. */
export class NoReply extends Error {}

async function readText(response: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    if ((bytes += chunk.length) > REPLY_BYTES_MAX) throw new Error('the reply is larger than 32 MB');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString('utf8');
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** One attempt, bounded in time and size. It follows no redirect, which would carry the signed headers elsewhere. */
export async function requestOnce(request: VenueRequest): Promise<VenueReply> {
  const { method, url, body, timeoutMs = TIMEOUT_MS } = request;
  const headers = { ...(body !== undefined && { 'content-type': 'application/json' }), ...request.headers };
  const signal = AbortSignal.any([request.signal, AbortSignal.timeout(timeoutMs)]);
  try {
    const response = await fetch(url, { method, headers, body, signal, redirect: 'manual' });
    const text = await readText(response);
    return { status: response.status, headers: response.headers, text, json: jsonIn(text) };
  } catch (error) {
    const { host, pathname } = new URL(url);
    const timedOut = signal.aborted && !request.signal.aborted;
    const cause = timedOut ? `no reply in ${timeoutMs} ms` : messageOf((error as Error).cause ?? error);
    throw new NoReply(`${method} ${host}${pathname}: ${cause}`);
  }
}
