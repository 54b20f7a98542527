import type { Peer } from '../../common/peer.ts';
import type { SocketRoute } from '../../common/server.ts';
import { requireScope } from '../auth.ts';
import type { ExchangeEvent } from '../exchange/exchange.ts';
import type { Api } from '../rest/api.ts';
import { Session } from './session.ts';

const unansweredPingsMax = 3;

/** Even the public channels need a signed handshake. */
export function socketRoute(api: Api, pingIntervalMs: number): SocketRoute {
  return {
    path: '/trade-api/ws/v2',
    accept(request) {
      const key = api.authenticate(request);
      requireScope(key, 'read');
      return (peer) => {
        const session = new Session(api.exchange, peer, key);
        const publish = (event: ExchangeEvent): void => session.publish(event);
        api.exchange.listeners.add(publish);
        peer.onText((text) => session.receive(text));
        peer.onClose(() => api.exchange.listeners.delete(publish));
        keepPinging(peer, pingIntervalMs);
      };
    },
  };
}

function keepPinging(peer: Peer, intervalMs: number): void {
  let unanswered = 0;
  const timer = setInterval(() => {
    if (peer.stalled) return;
    if (++unanswered > unansweredPingsMax) peer.socket.terminate();
    else peer.socket.ping('heartbeat');
  }, intervalMs);
  peer.socket.on('pong', () => (unanswered = 0));
  peer.onClose(() => clearInterval(timer));
}
