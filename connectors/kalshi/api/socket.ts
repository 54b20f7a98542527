import { messageOf } from '#base/errors.ts';
import type { Log } from '#base/log.ts';
import { isFields, quoted, readFields, Unreadable, type Fields } from '../../frames/fields.ts';
import type { FeedHealth } from '../../venue/connection.ts';
import { LastingSocket } from '../../venue/socket.ts';
import { parseKalshiFrame } from '../frame-text.ts';
import type { KalshiClient } from './client.ts';

/** Authentication failed, a channel failed, or we read too slowly: the subscription is gone. */
const ENDING_ERRORS: readonly unknown[] = [9, 10, 25];

export interface Subscriber {
  /** The parameters of each `subscribe` command, asked for on every new connection. */
  subscriptions(): readonly { readonly channels: readonly string[] }[];
  /** Every channel has been acknowledged. */
  onSubscribed(): void;
  /** May throw `Unreadable`. */
  onFrame(frame: Fields): void;
  /** The frame is undefined when the text was not even an object. */
  onUnreadable(frame: Fields | undefined, reason: string): void;
  onLost?(reason: string): void;
}

/** A signed socket that keeps its subscriptions, making the connection anew whenever one is lost. */
export class KalshiSocket {
  health: FeedHealth = { state: 'connecting' };
  readonly #subscriber: Subscriber;
  readonly #log: Log;
  readonly #socket: LastingSocket;
  readonly #sids = new Map<unknown, unknown>();
  #awaited = new Set<unknown>();
  #deadline: NodeJS.Timeout | undefined;
  #commandId = 0;

  constructor(client: KalshiClient, log: Log, subscriber: Subscriber) {
    this.#subscriber = subscriber;
    this.#log = log;
    this.#socket = new LastingSocket({
      url: client.hosts.socketUrl,
      headers: () => client.socketHeaders(),
      silenceMsMax: client.pace.silenceMsMax,
      onOpen: () => this.#subscribe(client.pace.answerMsMax),
      onText: (text) => this.#hear(text),
      onLost: (reason) => {
        clearTimeout(this.#deadline);
        this.health = { state: 'down', detail: reason };
        log.warn({ reason }, 'A Kalshi socket was lost');
        subscriber.onLost?.(reason);
      },
    });
  }

  update(
    channel: string,
    action: 'add_markets' | 'delete_markets' | 'get_snapshot',
    tickers: string[],
  ): void {
    if (this.health.state !== 'streaming' || tickers.length === 0) return;
    this.#command('update_subscription', { sid: this.#sids.get(channel), market_tickers: tickers, action });
  }

  reconnect(reason: string): void {
    this.#socket.reconnect(reason);
  }

  close(): Promise<void> {
    clearTimeout(this.#deadline);
    return this.#socket.close();
  }

  #command(cmd: string, params: object): void {
    this.#socket.send(JSON.stringify({ id: ++this.#commandId, cmd, params }));
  }

  #subscribe(answerMsMax: number): void {
    const subscriptions = this.#subscriber.subscriptions();
    this.#sids.clear();
    this.#awaited = new Set(subscriptions.flatMap(({ channels }) => channels));
    this.#deadline = setTimeout(() => this.reconnect('a subscription was not acknowledged'), answerMsMax);
    for (const params of subscriptions) this.#command('subscribe', params);
  }

  #hear(text: string): void {
    let frame: Fields | undefined;
    try {
      frame = readFields('the frame', parseKalshiFrame(text));
      this.#subscriber.onFrame(frame);
    } catch (error) {
      if (frame && !(error instanceof Unreadable)) throw error;
      const reason = frame ? messageOf(error) : 'it is not a JSON object';
      this.#log.warn({ type: quoted(frame?.type), reason }, 'A Kalshi message was skipped');
      this.#subscriber.onUnreadable(frame, reason);
    }
    if (frame) this.#heedControl(frame);
  }

  #heedControl({ type, msg }: Fields): void {
    if (type === 'unsubscribed') return this.reconnect('Kalshi ended a subscription');
    if (!isFields(msg)) return;
    if (type === 'error') {
      const reason = `Kalshi's socket reported error ${quoted(msg.code)}: ${quoted(msg.msg)}`;
      if (ENDING_ERRORS.includes(msg.code)) this.reconnect(reason);
      else this.#log.warn(reason);
    } else if (type === 'subscribed' && this.#awaited.delete(msg.channel)) {
      this.#sids.set(msg.channel, msg.sid);
      if (this.#awaited.size > 0) return;
      clearTimeout(this.#deadline);
      this.health = { state: 'streaming' };
      this.#subscriber.onSubscribed();
    }
  }
}
