import type { Peer } from '../../common/peer.ts';
import { Rejection } from '../../common/routes.ts';
import type { Exchange, ExchangeEvent } from '../exchange/exchange.ts';
import type { Key } from '../exchange/state.ts';
import { Body } from '../rest/body.ts';
import { type Channel, channelByEvent, channels, type Message, messageFor, snapshotOf } from './channels.ts';

const errorTexts = {
  1: 'Unable to process message',
  2: 'Params required',
  3: 'Channels required',
  4: 'Subscription IDs required',
  5: 'Unknown command',
  7: 'Unknown subscription ID',
  8: 'Unknown channel name',
  11: 'Invalid parameter',
  12: 'Exactly one subscription ID is required',
  13: 'Unsupported action',
  14: 'Market Ticker required',
  15: 'Action required',
} as const;

type Id = number | undefined;

interface Subscription {
  readonly sid: number;
  readonly channel: Channel;
  readonly useYesPrice: boolean;
  /** Undefined means every market. */
  tickers: Set<string> | undefined;
  seq: number;
}

/** One socket's subscriptions: at most one a channel, each counting its own `seq` across all its markets. */
export class Session {
  readonly #exchange: Exchange;
  readonly #peer: Peer;
  readonly #key: Key;
  readonly #subscriptions = new Map<Channel, Subscription>();
  #lastSid = 0;

  constructor(exchange: Exchange, peer: Peer, key: Key) {
    this.#exchange = exchange;
    this.#peer = peer;
    this.#key = key;
  }

  publish(event: ExchangeEvent): void {
    const subscription = this.#subscriptions.get(channelByEvent[event.kind]);
    if (!subscription || subscription.tickers?.has(event.listing.script.key) === false) return;
    const message = messageFor(event, this.#key, subscription.useYesPrice);
    if (message) this.#sendData(subscription, message);
  }

  receive(text: string): void {
    let id: Id;
    try {
      const command = Body.parse(text);
      id = command.integer('id');
      this.#obey(id, command.text('cmd'), command.object('params'));
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      this.#refuse(id, id === undefined ? 1 : 11);
    }
  }

  #obey(id: Id, name: string | undefined, params: Body | undefined): void {
    if (name === 'list_subscriptions') {
      const msg = [...this.#subscriptions.values()].map(({ channel, sid }) => ({ channel, sid }));
      return this.#peer.send({ type: 'ok', id, msg });
    }
    if (name !== 'subscribe' && name !== 'unsubscribe' && name !== 'update_subscription')
      return this.#refuse(id, 5);
    if (!params) return this.#refuse(id, 2);
    if (name === 'subscribe') return this.#subscribe(id, params);
    return name === 'unsubscribe' ? this.#unsubscribe(id, params) : this.#update(id, params);
  }

  #subscribe(id: Id, params: Body): void {
    const names = params.texts('channels');
    const tickers = tickersOf(params);
    const useYesPrice = params.flag('use_yes_price');
    if (names.length === 0) return this.#refuse(id, 3);
    if (!names.every(isChannel)) return this.#refuse(id, 8);
    if (names.includes('orderbook_delta') && tickers.length === 0) return this.#refuse(id, 14);
    const opened: Subscription[] = [];
    for (const channel of names) {
      const existing = this.#subscriptions.get(channel);
      if (existing) {
        this.#addMarkets(id, existing, tickers);
        continue;
      }
      const isFiltered = tickers.length > 0 && channel !== 'market_lifecycle_v2';
      const subscription = {
        sid: ++this.#lastSid,
        channel,
        useYesPrice,
        tickers: isFiltered ? new Set(tickers) : undefined,
        seq: 0,
      };
      this.#subscriptions.set(channel, subscription);
      this.#peer.send({ type: 'subscribed', id, msg: { channel, sid: subscription.sid } });
      opened.push(subscription);
    }
    for (const subscription of opened) this.#sendSnapshots(subscription, tickers);
  }

  #unsubscribe(id: Id, params: Body): void {
    const sids = params.integers('sids');
    if (sids.length === 0) return this.#refuse(id, 4);
    for (const sid of sids) {
      const subscription = this.#find(sid);
      if (!subscription) return this.#refuse(id, 7);
      this.#subscriptions.delete(subscription.channel);
      this.#peer.send({ type: 'unsubscribed', id, sid, seq: ++subscription.seq });
    }
  }

  #update(id: Id, params: Body): void {
    const sids = [params.integer('sid') ?? [], params.integers('sids')].flat();
    const subscription = this.#find(sids[0]);
    const action = params.text('action');
    const tickers = tickersOf(params);
    if (sids.length !== 1) return this.#refuse(id, 12);
    if (!subscription) return this.#refuse(id, 7);
    if (!action) return this.#refuse(id, 15);
    if (tickers.length === 0) return this.#refuse(id, 14);
    if (action === 'add_markets') return this.#addMarkets(id, subscription, tickers);
    if (action === 'get_snapshot') return this.#sendSnapshots(subscription, tickers);
    if (action !== 'delete_markets') return this.#refuse(id, 13);
    for (const ticker of tickers) subscription.tickers?.delete(ticker);
    this.#acknowledge(id, subscription);
  }

  /** Markets that are there already get no second snapshot. */
  #addMarkets(id: Id, subscription: Subscription, tickers: readonly string[]): void {
    const added = tickers.filter((ticker) => !subscription.tickers?.has(ticker));
    for (const ticker of added) subscription.tickers?.add(ticker);
    this.#acknowledge(id, subscription);
    this.#sendSnapshots(subscription, added);
  }

  /** It uses up a number, which a client that counts only data takes for a gap. */
  #acknowledge(id: Id, subscription: Subscription): void {
    const msg = { market_tickers: [...(subscription.tickers ?? [])].toSorted() };
    this.#peer.send({ type: 'ok', id, sid: subscription.sid, seq: ++subscription.seq, msg });
  }

  /** An unknown ticker gets neither a snapshot nor an error. */
  #sendSnapshots(subscription: Subscription, tickers: readonly string[]): void {
    if (subscription.channel !== 'orderbook_delta') return;
    for (const ticker of tickers) {
      const listing = this.#exchange.find(ticker);
      if (listing) this.#sendData(subscription, snapshotOf(listing, subscription.useYesPrice));
    }
  }

  #sendData(subscription: Subscription, { type, msg }: Message): void {
    const { isNumbered, kind } = channels[subscription.channel];
    const frame = { type, sid: subscription.sid, seq: isNumbered ? ++subscription.seq : undefined, msg };
    this.#peer.send(frame, type === 'orderbook_snapshot' ? 'data' : kind);
  }

  #refuse(id: Id, code: keyof typeof errorTexts): void {
    this.#peer.send({ type: 'error', id, msg: { code, msg: errorTexts[code] } });
  }

  #find(sid: number | undefined): Subscription | undefined {
    return this.#subscriptions.values().find((subscription) => subscription.sid === sid);
  }
}

function isChannel(name: string): name is Channel {
  return Object.hasOwn(channels, name);
}

function tickersOf(params: Body): string[] {
  return [...new Set([params.text('market_ticker') ?? [], params.texts('market_tickers')].flat())];
}
