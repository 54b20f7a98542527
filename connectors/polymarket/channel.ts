import { isFields, quoted, Unreadable, type Fields } from '../frames/fields.ts';
import type { FeedHealth } from '../venue/connection.ts';
import { LastingSocket } from '../venue/socket.ts';
import type { Link } from './link.ts';

const PINGS_UNANSWERED_MAX = 3;

interface ChannelHandlers {
  /** The first thing said on each connection. */
  subscription(): object;
  onOpen(): void;
  onMessage(message: Fields): void;
  /** A frame was cut short, and there is no telling what it held. */
  onGarbled(): void;
  onLost?(reason: string): void;
}

/** One of the venue's two sockets, which share their framing and their pings. */
export class Channel {
  health: FeedHealth = { state: 'connecting' };
  readonly #link: Link;
  readonly #handlers: ChannelHandlers;
  readonly #socket: LastingSocket;
  readonly #pings: NodeJS.Timeout;

  constructor(link: Link, name: 'market' | 'user', handlers: ChannelHandlers) {
    this.#link = link;
    this.#handlers = handlers;
    this.#socket = new LastingSocket({
      url: `${link.hosts.sockets}/${name}`,
      silenceMsMax: PINGS_UNANSWERED_MAX * link.timings.pingMs,
      onOpen: () => {
        // Sent in the same turn as the opening, since a ping that comes first closes the socket.
        this.send(handlers.subscription());
        this.health = { state: 'streaming' };
        handlers.onOpen();
      },
      onText: (text) => this.#read(text),
      onLost: (reason) => {
        const detail = `The ${name} socket is down: ${link.describe(reason)}`;
        this.health = { state: 'down', detail };
        link.warn(`the ${name} socket was lost`, reason);
        handlers.onLost?.(detail);
      },
    });
    this.#pings = setInterval(() => this.#socket.send('PING'), link.timings.pingMs);
  }

  send(message: object): void {
    this.#socket.send(JSON.stringify(message));
  }

  reconnect(reason: string): void {
    this.#socket.reconnect(reason);
  }

  stop(): Promise<void> {
    clearInterval(this.#pings);
    return this.#socket.close();
  }

  #read(text: string): void {
    if (text === 'PONG') return;
    let frame: unknown;
    try {
      frame = JSON.parse(text);
    } catch {
      // Only plain words are shown: a piece of JSON may hold a piece of a key.
      const isJson = /^\s*[[{]/.test(text);
      const problem = isJson ? 'it is broken JSON' : `it reads ${quoted(this.#link.describe(text))}`;
      this.#link.warn('a frame was skipped', new Unreadable(problem));
      if (isJson) this.#handlers.onGarbled();
      return;
    }
    for (const message of [frame].flat()) if (isFields(message)) this.#handlers.onMessage(message);
  }
}
