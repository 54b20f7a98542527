import { guardedFetch, type GuardedReply } from '#base/guarded-fetch/index.ts';
import { briefingFor } from '#core/briefing/briefing.ts';
import type { RuntimeOf } from '#core/agents/runtime.ts';
import { gatewayUrls } from '#core/meter/gateway-env.ts';
import { modelOf } from '#core/meter/models.ts';
import { skillsOf } from '#core/skills/library.ts';
import { signedHeaders } from '#core/webhooks/signature.ts';
import type { Assignment } from './runtime.ts';

const PAYLOAD_VERSION = 1;
const REPLY_BYTES_MAX = 1_000_000;

export interface Receiver {
  readonly runtime: RuntimeOf<'http'>;
  readonly secrets: readonly string[];
}

export interface Delivery {
  readonly type: 'run.start' | 'run.stop';
  readonly data: { readonly runId: string };
  readonly timeoutMs: number;
  readonly signal?: AbortSignal;
}

/** Posts one event, signed as Standard Webhooks lays down. A redirect would hand the run's token on, so none is followed. */
export async function deliver(
  { runtime, secrets }: Receiver,
  { type, data, ...limits }: Delivery,
): Promise<GuardedReply> {
  const id = `${type.replace('.', '_')}_${data.runId}`;
  const now = new Date();
  const body = JSON.stringify({ version: PAYLOAD_VERSION, type, timestamp: now, data });
  return guardedFetch(new URL(runtime.url), {
    ...limits,
    body,
    headers: {
      'content-type': 'application/json',
      'user-agent': 'Vigil',
      ...(await signedHeaders(secrets, id, now, body)),
    },
    bytesMax: REPLY_BYTES_MAX,
    redirectsMax: 0,
    ownNetwork: runtime.ownNetwork ?? false,
  });
}

/** All that the receiver needs to do the run's work. */
export async function startData({ core, machine, run }: Assignment): Promise<Delivery['data']> {
  const { actor, token, ticketId, wakes, timeoutSeconds, runtime } = run;
  const { runId, companyId } = actor;
  const vigilUrl = core.publicUrl ?? `http://127.0.0.1:${machine.apiPort}`;
  const apiUrl = `${vigilUrl}/api/v1/companies/${companyId}`;
  const [briefing, skills] = await Promise.all([
    briefingFor(core, run),
    skillsOf({ db: core.db, companyId }, actor.id),
  ]);
  const model = modelOf(runtime)?.model;
  const data = {
    ...{ runId, companyId, agentId: actor.id, ticketId, wakes, timeoutSeconds, briefing, skills },
    ...{ token, apiUrl, mcpUrl: `${apiUrl}/mcp`, finishUrl: `${apiUrl}/runs/${runId}/finish` },
    gateway: model === undefined ? null : { model, ...gatewayUrls(vigilUrl) },
  };
  return data;
}
