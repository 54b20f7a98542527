import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocketServer } from 'ws';
import type { Faults } from './faults.ts';
import { Peer } from './peer.ts';
import { paramsOf, Rejection, type Reply, type Request, type Route } from './routes.ts';

export interface SocketRoute {
  readonly path: string;
  /** Throws a `Rejection` to refuse the handshake, or returns what to do with the open socket. */
  readonly accept: (request: Request) => (peer: Peer) => void;
}

export interface ServerOptions {
  readonly port?: number | undefined;
  readonly faults: Faults;
  readonly routes: readonly Route[];
  readonly sockets: readonly SocketRoute[];
  /** The venue's own words for each. */
  readonly replies: Readonly<Record<'notFound' | 'rateLimited' | 'serverError' | 'restarting', Reply>>;
  /** Runs after every handler and before its reply leaves: the place to save. */
  readonly beforeReply?: () => void;
}

export interface LoopbackServer {
  /** Such as `http://127.0.0.1:4100`. */
  readonly origin: string;
  dropSockets(): void;
  close(): Promise<void>;
}

const bodyBytesMax = 2 ** 20;

export async function startServer(options: ServerOptions): Promise<LoopbackServer> {
  const sockets = new WebSocketServer({ noServer: true, maxPayload: bodyBytesMax });
  const server = createServer((incoming, response) => {
    serve(options, incoming, response).catch(() => response.destroy());
  });
  // Longer than clients keep idle connections, so that only a fault cuts one under a request.
  server.keepAliveTimeout = 120_000;
  server.on('upgrade', (incoming: IncomingMessage, stream: Duplex, head: Buffer) => {
    stream.on('error', () => stream.destroy());
    try {
      const request = requestOf(incoming, '');
      const route = options.sockets.find(({ path }) => path === request.path);
      if (!route) return refuseUpgrade(stream, options.replies.notFound);
      const open = route.accept(request);
      sockets.handleUpgrade(incoming, stream, head, (socket) =>
        open(new Peer(socket, options.faults, route.path)),
      );
    } catch (error) {
      refuseUpgrade(stream, replyTo(error));
    }
  });
  await once(server.listen(options.port ?? 0, '127.0.0.1'), 'listening');
  const address = server.address();
  if (address === null || typeof address === 'string') throw new Error('the simulator has no TCP address');

  const dropSockets = (): void => sockets.clients.forEach((socket) => socket.terminate());
  return {
    origin: `http://127.0.0.1:${address.port}`,
    dropSockets,
    async close(): Promise<void> {
      const closed = new Promise((resolve) => server.close(resolve));
      dropSockets();
      server.closeAllConnections();
      await closed;
    },
  };
}

async function serve(
  options: ServerOptions,
  incoming: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { faults, replies } = options;
  const body = await readBody(incoming);
  if (body === undefined) return send(response, { status: 413, body: { error: 'the body is over 1 MiB' } });
  const request = requestOf(incoming, body);

  if (faults.strikes('lostRequest', request)) return void response.destroy();
  if (faults.strikes('rateLimited', request)) return send(response, replies.rateLimited);
  if (request.method !== 'GET' && faults.strikes('restarting', request))
    return send(response, replies.restarting);
  const failure = faults.serverError(request);
  if (failure === 'before') return send(response, replies.serverError);

  const reply = await handle(options, request);
  options.beforeReply?.();

  if (failure === 'after') return send(response, replies.serverError);
  if (faults.strikes('lostReply', request)) return void response.destroy();
  if (faults.strikes('lateReply', request)) await sleep(faults.delayMs, undefined, { ref: false });
  send(response, reply);
}

async function handle(options: ServerOptions, request: Request): Promise<Reply> {
  for (const route of options.routes) {
    const params = route.method === request.method ? paramsOf(route.path, request.path) : undefined;
    if (!params) continue;
    try {
      return await route.handle({ ...request, params });
    } catch (error) {
      return replyTo(error);
    }
  }
  return options.replies.notFound;
}

function replyTo(error: unknown): Reply {
  if (error instanceof Rejection) return error.reply;
  return { status: 500, body: { error: `the simulator failed: ${String(error)}` } };
}

function requestOf(incoming: IncomingMessage, body: string): Request {
  const url = new URL(incoming.url ?? '/', 'http://127.0.0.1');
  const { method = 'GET', headers } = incoming;
  return { method, path: url.pathname, query: url.searchParams, params: {}, headers, body };
}

async function readBody(incoming: AsyncIterable<Buffer>): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of incoming) {
    bytes += chunk.length;
    if (bytes <= bodyBytesMax) chunks.push(chunk);
  }
  return bytes > bodyBytesMax ? undefined : Buffer.concat(chunks).toString();
}

function send(response: ServerResponse, reply: Reply): void {
  response.writeHead(reply.status, { 'content-type': 'application/json', ...reply.headers });
  response.end(JSON.stringify(reply.body));
}

function refuseUpgrade(stream: Duplex, reply: Reply): void {
  const body = JSON.stringify(reply.body ?? {});
  const head = [
    `HTTP/1.1 ${reply.status} ${STATUS_CODES[reply.status]}`,
    'Connection: close',
    'Content-Type: application/json',
    `Content-Length: ${Buffer.byteLength(body)}`,
  ];
  stream.end(`${head.join('\r\n')}\r\n\r\n${body}`, () => stream.destroy());
}
