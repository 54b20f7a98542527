import { z } from 'zod';
import { decimalText } from '../../common/decimal.ts';
import type { Peer } from '../../common/peer.ts';
import type { SocketRoute } from '../../common/server.ts';
import { secondsOf, tradeViews, wireOrder } from '../account-views.ts';
import { targetsCash } from '../exchange/amounts.ts';
import { findKey } from '../rest/auth.ts';
import type { ApiKey, Venue } from '../state.ts';
import { converse } from './conversation.ts';

const Login = z.object({
  auth: z.object({ apiKey: z.string(), secret: z.string(), passphrase: z.string() }),
  markets: z.array(z.string()).default([]),
});

interface Listener {
  readonly key: ApiKey;
  /** None means all. */
  readonly markets: readonly string[];
}

export function userSocket(venue: Venue): SocketRoute {
  const { state, events } = venue;
  const listeners = new Map<Peer, Listener>();
  const following = (conditionId: string): [Peer, Listener][] =>
    [...listeners].filter(([, { markets }]) => markets.length === 0 || markets.includes(conditionId));

  events.on('order', (order, type, killedBecause) => {
    const frame = {
      ...wireOrder(state, order),
      order_owner: order.apiKey,
      created_at: String(secondsOf(order.createdAtMs)),
      ...(targetsCash(order) && { original_size: decimalText(order.cash) }),
      ...(killedBecause && {
        status: `CANCELED_${killedBecause}`,
        size_matched: '',
        outcome: '',
        created_at: '',
      }),
      type,
      timestamp: String(venue.nowMs()),
      event_type: 'order',
    };
    for (const [peer, { key }] of following(order.conditionId)) {
      if (key.apiKey === order.apiKey) peer.send(frame, 'data');
    }
  });
  events.on('trade', (trade) => {
    const stamp = { type: 'TRADE', timestamp: String(venue.nowMs()), event_type: 'trade' };
    for (const [peer, { key }] of following(trade.conditionId)) {
      for (const view of tradeViews(state, trade, key.signer)) {
        peer.send({ ...view, trade_owner: view.owner, ...stamp }, 'fill');
      }
    }
  });

  const logIn = (peer: Peer, message: unknown): boolean => {
    const { data } = Login.safeParse(message);
    const key = data && findKey(state, data.auth.apiKey);
    if (!key || key.secret !== data.auth.secret || key.passphrase !== data.auth.passphrase) return false;
    listeners.set(peer, { key, markets: data.markets });
    return true;
  };
  return {
    path: '/ws/user',
    accept: () => (peer) => {
      peer.onClose(() => listeners.delete(peer));
      converse(peer, (message) => logIn(peer, message));
    },
  };
}
