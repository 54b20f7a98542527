import type { IncomingMessage } from 'node:http';
import { Refusal } from '#base/errors.ts';
import { DONE, fieldsOf, type Dialect, type Fields, type Reading } from './dialects/dialect.ts';

export const REPLY_BYTES_MAX = 64_000_000;
const EVENT_END = /\r?\n\r?\n/;
const PASSED_HEADERS = [
  'content-type',
  'retry-after',
  'retry-after-ms',
  'request-id',
  'x-request-id',
  'x-should-retry',
];

export function headersOf({ headers }: IncomingMessage): Headers {
  return new Headers(
    PASSED_HEADERS.flatMap((name): [string, string][] =>
      typeof headers[name] === 'string' ? [[name, headers[name]]] : [],
    ),
  );
}

export function parseFields(text: string): Fields {
  try {
    return fieldsOf(JSON.parse(text));
  } catch {
    return {};
  }
}

async function* eventsOf(reply: IncomingMessage): AsyncGenerator<string> {
  let [rest, length] = ['', 0];
  for await (const text of reply.setEncoding('utf8') as AsyncIterable<string>) {
    length += text.length;
    if (length > REPLY_BYTES_MAX)
      throw new Refusal('too_large', `The reply is larger than ${REPLY_BYTES_MAX / 1e6} MB.`);
    rest += text;
    if (!text.includes('\n')) continue;
    const events = rest.split(EVENT_END);
    rest = events.pop()!;
    yield* events;
  }
  if (rest.trim() !== '') yield rest;
}

function dataOf(event: string): string {
  const lines = event.split(/\r?\n/).filter((line) => line.startsWith('data:'));
  return lines.map((line) => line.slice('data:'.length).trim()).join('\n');
}

export interface Relay {
  readonly dialect: Dialect;
  readonly request: Fields;
  readonly book: (reading: Reading) => Promise<void>;
  readonly redact: (text: string) => string;
  /** The caller's. It stops the passing on, never the reading. */
  readonly signal: AbortSignal;
}

/**
 * Passes a provider's events on as they come, and reads to the end whatever becomes of the caller, since the usage
 * comes last. The last event waits for the booking, so a caller that has its reply also has its cost on the books.
 */
export function relayStream(reply: IncomingMessage, relay: Relay): ReadableStream<Uint8Array> {
  const { dialect, request, book, redact, signal } = relay;
  const reading: Reading = { isFinal: false };
  let caller: ReadableStreamDefaultController<Uint8Array> | undefined;
  const fail = (reason: unknown): void => {
    caller?.error(reason);
    caller = undefined;
  };
  const onAbort = (): void => fail(signal.reason);

  const pump = async (): Promise<void> => {
    signal.addEventListener('abort', onAbort);
    if (signal.aborted) onAbort();
    try {
      for await (const text of eventsOf(reply)) {
        const data = dataOf(text);
        const event = data === DONE ? { type: DONE } : parseFields(data);
        const isPassedOn = dialect.readEvent(event, reading, request);
        if (dialect.isLast(event)) await book(reading);
        if (isPassedOn) caller?.enqueue(Buffer.from(`${redact(text)}\n\n`));
      }
      await book(reading);
      caller?.close();
    } catch (error) {
      await book(reading);
      fail(new Refusal('unavailable', "The provider's reply broke off.", { cause: error }));
    } finally {
      signal.removeEventListener('abort', onAbort);
    }
  };
  return new ReadableStream({
    start(controller) {
      caller = controller;
      void pump();
    },
    cancel: () => (caller = undefined),
  });
}
