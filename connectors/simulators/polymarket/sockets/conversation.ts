import type { Peer } from '../../common/peer.ts';
import { parseJson } from '../rest/requests.ts';

const POLICY_VIOLATION = 1008;

/** Both sockets' manners. `hear` says whether it understood a message, and the first must be understood. */
export function converse(peer: Peer, hear: (message: unknown) => boolean): void {
  let isSubscribed = false;
  peer.onText((text) => {
    // Past the peer's faults, because a stalled feed goes on answering pings.
    if (isSubscribed && text === 'PING') peer.socket.send('PONG');
    else if (hear(parseJson(text))) isSubscribed = true;
    else if (isSubscribed) peer.send('INVALID OPERATION');
    else peer.socket.close(POLICY_VIOLATION, 'invalid subscription payload');
  });
}
