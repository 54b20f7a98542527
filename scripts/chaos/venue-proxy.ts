import { once } from 'node:events';
import { Agent, createServer, request, type IncomingMessage, type ServerResponse } from 'node:http';
import { connect, type AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { Tally } from './tally.ts';
import { until } from './waiting.ts';

const ORDER_PATH = /\/order$|\/portfolio\/events\/orders/;

type Purpose = 'order' | 'cancel';

interface VenueReply {
  readonly head: IncomingMessage;
  readonly body: Buffer;
}

/** A request that has left Vigil and has not reached the venue. */
export interface Held {
  /** What only this order's request holds: Kalshi's client id, or Polymarket's signature. */
  readonly mark: string;
  /** Lets it arrive, keeps the reply, and gives whether the venue took it. */
  forward(): Promise<boolean>;
  /** Hands Vigil the reply, or cuts the connection if there is none. */
  deliver(): void;
}

function markOf(body: Buffer): string {
  return /"(?:client_order_id|signature)":"([^"]+)"/.exec(body.toString())?.[1] ?? '';
}

/** Stands between Vigil and one simulator, so that a request can be stopped at any point of its journey. */
export class VenueProxy implements AsyncDisposable {
  /** Every order request that left Vigil, by its mark. */
  readonly sent = new Tally();
  /** Requests that the venue failed. */
  readonly failures = new Tally();
  readonly #venue: URL;
  readonly #resends: boolean;
  readonly #agent = new Agent({ keepAlive: true });
  readonly #server = createServer({ keepAliveTimeout: 120_000 });
  readonly #sockets = new Set<Duplex>();
  #trap: { purpose: Purpose; held?: Held } | undefined;

  /** With `resends` it is the careless client that sends an order again when no reply comes. */
  constructor(venueUrl: string, resends: boolean) {
    this.#venue = new URL(venueUrl);
    this.#resends = resends;
    this.#server.on('request', (incoming: IncomingMessage, response: ServerResponse) => {
      this.#relay(incoming, response).catch(() => response.destroy());
    });
    this.#server.on('upgrade', (incoming: IncomingMessage, client: Duplex) => this.#tunnel(incoming, client));
  }

  /** Gives the URL to use in place of the venue's. */
  async listen(): Promise<string> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    const { port } = this.#server.address() as AddressInfo;
    return `http://127.0.0.1:${port}${this.#venue.pathname.replace(/\/$/, '')}`;
  }

  holdNext(purpose: Purpose): Promise<Held> {
    const trap: { purpose: Purpose; held?: Held } = { purpose };
    this.#trap = trap;
    return until(`the next ${purpose} request`, () => trap.held, 5);
  }

  /** Keeps the sockets' frames from Vigil until the result is called. */
  holdFrames(): () => void {
    const sockets = [...this.#sockets];
    for (const socket of sockets) socket.cork();
    return () => sockets.forEach((socket) => socket.uncork());
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const closed = once(this.#server.close(), 'close');
    this.#server.closeAllConnections();
    for (const socket of this.#sockets) socket.destroy();
    this.#agent.destroy();
    await closed;
  }

  async #relay(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await buffer(incoming);
    const purposes: Record<string, Purpose> = { POST: 'order', DELETE: 'cancel' };
    const purpose = ORDER_PATH.test(incoming.url!) ? purposes[incoming.method!] : undefined;
    let reply: VenueReply | undefined;
    const held: Held = {
      mark: markOf(body),
      forward: async () => {
        reply = await this.#ask(incoming, body);
        if (!reply && purpose === 'order' && this.#resends) reply = await this.#ask(incoming, body);
        return reply !== undefined && reply.head.statusCode! < 300;
      },
      deliver() {
        if (reply) response.writeHead(reply.head.statusCode!, reply.head.headers).end(reply.body);
        else response.destroy();
      },
    };
    if (purpose === 'order') this.sent.add(held.mark);
    if (this.#trap && this.#trap.purpose === purpose) {
      this.#trap.held = held;
      this.#trap = undefined;
      return;
    }
    await held.forward();
    held.deliver();
  }

  async #ask({ method, url, headers }: IncomingMessage, body: Buffer): Promise<VenueReply | undefined> {
    const { hostname, port } = this.#venue;
    try {
      const outgoing = request({ hostname, port, method, path: url, headers, agent: this.#agent });
      const [head] = (await once(outgoing.end(body), 'response')) as [IncomingMessage];
      const status = head.statusCode!;
      if (status >= 500 || status === 425 || status === 429) this.failures.add(`HTTP ${status}`);
      return { head, body: await buffer(head) };
    } catch {
      this.failures.add('no reply');
      return undefined;
    }
  }

  #tunnel({ url, headers }: IncomingMessage, client: Duplex): void {
    const upstream = connect({ host: this.#venue.hostname, port: Number(this.#venue.port), noDelay: true });
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${String(value)}\r\n`);
    upstream.write(`GET ${url} HTTP/1.1\r\n${lines.join('')}\r\n`);
    this.#sockets.add(client);
    const cut = (): void => {
      this.#sockets.delete(client);
      client.destroy();
      upstream.destroy();
    };
    client.on('error', cut).on('close', cut).pipe(upstream);
    upstream.on('error', cut).pipe(client);
  }
}
