import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { anthropic } from './model-provider/anthropic.ts';
import {
  DEFAULT_PRICES,
  microsOf,
  tallyOf,
  type Charge,
  type Prices,
  type Tally,
} from './model-provider/bill.ts';
import { chat } from './model-provider/chat.ts';
import type { Dialect, Fault, ModelRequest, Reply, StreamEvent } from './model-provider/exchange.ts';
import { responses } from './model-provider/responses.ts';
import { answerOf, requestOf, tokensIn } from './model-provider/translate.ts';

export { type Prices, type Tally } from './model-provider/bill.ts';
export type { Fault, ModelRequest, Reply, ToolCall } from './model-provider/exchange.ts';

/** What the model says to a request. A string is a reply of text alone. */
export type Script = (request: ModelRequest) => Reply | string | Promise<Reply | string>;

export interface ModelProvider {
  /** The origin. Any path that ends in `/messages`, `/chat/completions` or `/responses` is answered. */
  readonly url: string;
  /** Every call of a model, in order of arrival, those that met a fault included. */
  readonly requests: readonly ModelRequest[];
  script(next: Script): void;
  /** What the provider would bill for all calls, or the chosen ones. A call is billed even if its caller hangs up. */
  tally(only?: (request: ModelRequest) => boolean): Tally;
  /** Forgets the requests and the tally. */
  reset(): void;
  close(): Promise<void>;
}

export interface ModelProviderOptions {
  readonly script?: Script;
  readonly prices?: Prices | ((model: string) => Prices);
}

/** Gives each step of a conversation its reply, and "Done." to any step after them. */
export const inSteps =
  (...replies: readonly (Reply | string)[]): Script =>
  ({ step }) =>
    replies[step] ?? 'Done.';

const DIALECTS: Readonly<Record<string, Dialect>> = {
  '/messages': anthropic,
  '/chat/completions': chat,
  '/responses': responses,
};

const REFUSALS: Partial<Record<Fault, readonly [status: number, type: string, message: string]>> = {
  'rate-limit': [429, 'rate_limit_error', 'The rate limit has been reached.'],
  'server-error': [500, 'api_error', 'The provider had an internal error.'],
  'bad-key': [401, 'authentication_error', 'The API key is not valid.'],
};

const SLOW_EVENT_MS = 25;

function sendJson(response: ServerResponse, status: number, body: unknown): void {
  // Clients that honour `retry-after` then retry without keeping a test waiting.
  response.writeHead(status, {
    'content-type': 'application/json',
    ...(status >= 429 && { 'retry-after': '0' }),
  });
  response.end(JSON.stringify(body));
}

const frameOf = ({ event, data }: StreamEvent): string =>
  `${event ? `event: ${event}\n` : ''}data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`;

/** Sends a body in two parts, between which a reply may be held or dropped. */
async function sendParts(
  response: ServerResponse,
  reply: Reply,
  opening: string[],
  closing: string[],
): Promise<void> {
  const send = async (parts: readonly string[]): Promise<void> => {
    for (const part of parts) {
      if (!response.destroyed) await new Promise((written) => response.write(part, written));
      if (reply.fault === 'slow-stream') await sleep(SLOW_EVENT_MS);
    }
  };
  await send(opening);
  await reply.holdUntil;
  if (reply.fault === 'dropped-stream') return void response.destroy();
  await send(closing);
  response.end();
}

/** A scripted model behind the wire protocols of Anthropic and OpenAI, on loopback. */
export async function startModelProvider(options: ModelProviderOptions = {}): Promise<ModelProvider> {
  const { prices = DEFAULT_PRICES } = options;
  let script = options.script ?? inSteps();
  const requests: ModelRequest[] = [];
  const charges: (Charge & { readonly request: ModelRequest })[] = [];

  async function answerCall(
    dialect: Dialect,
    request: ModelRequest,
    response: ServerResponse,
  ): Promise<void> {
    requests.push(request);
    const scripted = await script(request);
    const reply = typeof scripted === 'string' ? { text: scripted } : scripted;
    if (reply.fault === 'hang') return;
    const refusal = reply.fault && REFUSALS[reply.fault];
    if (refusal) return sendJson(response, refusal[0], dialect.error(refusal[1], refusal[2]));

    const answer = answerOf(reply, request);
    const micros = microsOf(answer.usage, typeof prices === 'function' ? prices(request.model) : prices);
    charges.push({ request, usage: answer.usage, micros });
    response.writeHead(200, { 'content-type': request.stream ? 'text/event-stream' : 'application/json' });
    if (request.stream) {
      const { opening, closing } = dialect.stream(answer, request);
      return sendParts(response, reply, opening.map(frameOf), closing.map(frameOf));
    }
    const json = JSON.stringify(dialect.whole(answer, request));
    return sendParts(response, reply, [json.slice(0, 1)], [json.slice(1)]);
  }

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = incoming.url?.split('?')[0] ?? '';
    const dialect = Object.entries(DIALECTS).find(([ending]) => path.endsWith(ending))?.[1];
    try {
      const json = await readText(incoming);
      if (path.endsWith('/messages/count_tokens'))
        return sendJson(response, 200, { input_tokens: tokensIn(json) });
      if (!dialect) return sendJson(response, 404, chat.error('not_found_error', `Nothing is at ${path}.`));
      await answerCall(dialect, requestOf(dialect, incoming.headers, json), response);
    } catch (error) {
      if (response.headersSent) response.destroy();
      else sendJson(response, 400, (dialect ?? chat).error('invalid_request_error', String(error)));
    }
  }

  const server = createServer((incoming, response) => void serve(incoming, response)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const address = server.address();
  if (address === null || typeof address === 'string') throw new Error('The model provider has no port.');

  return {
    url: `http://127.0.0.1:${address.port}`,
    requests,
    script: (next) => void (script = next),
    tally: (only = () => true) => tallyOf(charges.filter(({ request }) => only(request))),
    reset() {
      requests.length = 0;
      charges.length = 0;
    },
    async close() {
      server.closeAllConnections();
      await server[Symbol.asyncDispose]();
    },
  };
}
