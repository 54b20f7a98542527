import { Refusal } from '#base/errors.ts';
import { isFields } from '../frames/fields.ts';
import type { Link } from './link.ts';
import type { PrivateApi } from './private-api.ts';
import { complaintOf, patiently } from './rest.ts';

/** The venue waits ten seconds, which leaves time to try again after a beat that hangs. */
const BEAT_TIMEOUT_MS = 1_500;

/** Once these stop, the venue cancels every order of the API key. That cannot be switched off again. */
export function startHeartbeat(link: Link, clob: PrivateApi): void {
  let id = '';
  const beat = async (): Promise<string | undefined> => {
    const call = {
      method: 'POST',
      path: '/v1/heartbeats',
      body: { heartbeat_id: id },
      timeoutMs: BEAT_TIMEOUT_MS,
    } as const;
    const reply = await patiently(link.signal, () => clob.call(call));
    // A refusal names the id that was expected.
    if (isFields(reply.json) && typeof reply.json.heartbeat_id === 'string') id = reply.json.heartbeat_id;
    return reply.status === 200 ? undefined : complaintOf(reply);
  };
  link.every(link.timings.heartbeatMs, 'the heartbeat', async () => {
    const complaint = (await beat()) && (await beat());
    if (complaint) throw new Refusal('unavailable', complaint);
  });
}
