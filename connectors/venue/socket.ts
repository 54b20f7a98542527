import { WebSocket } from 'ws';
import { messageOf } from '#base/errors.ts';
import { pause } from '#base/repeat.ts';
import { backoffMs } from './backoff.ts';

const HANDSHAKE_TIMEOUT_MS = 10_000;
const FRAME_BYTES_MAX = 16_000_000;
/** A connection that lasted this long was healthy, so the next failure starts the backoff afresh. */
const HEALTHY_AFTER_MS = 10_000;

export interface SocketOptions {
  readonly url: string;
  /** Called for each attempt, since a signature ages. */
  readonly headers?: () => Record<string, string>;
  /** With no frame of any kind for this long, the connection is taken for dead. */
  readonly silenceMsMax: number;
  onOpen(): void;
  /** If it throws, the connection is made anew. */
  onText(text: string): void;
  /** After each connection or failed attempt, but not after `close`. */
  onLost(reason: string): void;
}

/** A WebSocket that keeps reconnecting, with backoff, until it is closed. */
export class LastingSocket {
  readonly #options: SocketOptions;
  readonly #closing = new AbortController();
  readonly #loop: Promise<void>;
  #socket: WebSocket | undefined;
  #lossReason: string | undefined;

  constructor(options: SocketOptions) {
    this.#options = options;
    this.#loop = this.#stayConnected();
  }

  /** Dropped while it is not connected: `onOpen` must say again whatever the venue needs to know. */
  send(text: string): void {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(text);
  }

  reconnect(reason: string): void {
    this.#lossReason ??= reason;
    this.#socket?.terminate();
  }

  close(): Promise<void> {
    this.#closing.abort();
    this.reconnect('closed');
    return this.#loop;
  }

  async #stayConnected(): Promise<void> {
    const { signal } = this.#closing;
    for (let failures = 1; !signal.aborted; failures++) {
      const startedAtMs = performance.now();
      const reason = await this.#connectOnce().catch(messageOf);
      if (signal.aborted) return;
      this.#options.onLost(reason);
      if (performance.now() - startedAtMs >= HEALTHY_AFTER_MS) failures = 1;
      await pause(backoffMs(failures), signal);
    }
  }

  /** Resolves with why it ended. */
  async #connectOnce(): Promise<string> {
    const options = this.#options;
    const limits = { handshakeTimeout: HANDSHAKE_TIMEOUT_MS, maxPayload: FRAME_BYTES_MAX };
    this.#lossReason = undefined;
    const socket = (this.#socket = new WebSocket(options.url, { headers: options.headers?.(), ...limits }));
    using silence = setTimeout(
      () => this.reconnect(`nothing came for ${options.silenceMsMax} ms`),
      options.silenceMsMax,
    );
    const hear = (handle: () => void): void => {
      if (this.#lossReason !== undefined) return;
      silence.refresh();
      try {
        handle();
      } catch (error) {
        this.reconnect(messageOf(error));
      }
    };
    socket.on('open', () => hear(() => options.onOpen()));
    socket.on('ping', () => silence.refresh());
    socket.on('message', (data: Buffer) => hear(() => options.onText(data.toString('utf8'))));
    socket.on('error', (error) => (this.#lossReason ??= messageOf(error)));
    const code = await new Promise<number>((resolve) => socket.on('close', resolve));
    return this.#lossReason ?? `the venue closed it (${code})`;
  }
}
