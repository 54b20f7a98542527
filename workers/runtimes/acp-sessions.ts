import { sha256Hex } from '#base/crypto/hash.ts';
import type { RuntimeOf } from '#core/agents/runtime.ts';
import type { Assignment } from './runtime.ts';

const SESSION_ID_LENGTH_MAX = 1_000;

export interface KeptSession {
  readonly sessionId: string;
  /** Its program has told a running total, of which the next run must not book the same part again. */
  readonly hasReportedCost: boolean;
}

declare module '#base/database/database.ts' {
  interface Tables {
    acpSessions: KeptSession & { agentId: string; ticketId: string; programHash: string };
  }
}

/** An id means nothing to another program. */
const hashOf = ({ command, args }: RuntimeOf<'acp'>): string => sha256Hex(JSON.stringify([command, args]));

export async function findSession(
  { core, run: { actor, ticketId } }: Assignment,
  runtime: RuntimeOf<'acp'>,
): Promise<KeptSession | undefined> {
  if (ticketId === null) return undefined;
  return core.db
    .selectFrom('acpSessions')
    .select(['sessionId', 'hasReportedCost'])
    .where((row) => row.and({ agentId: actor.id, ticketId, programHash: hashOf(runtime) }))
    .executeTakeFirst();
}

/** For a session that has just begun. */
export async function keepSession(
  { core, run: { actor, ticketId }, log }: Assignment,
  runtime: RuntimeOf<'acp'>,
  sessionId: string,
): Promise<void> {
  if (ticketId === null || sessionId.length > SESSION_ID_LENGTH_MAX || log.storable(sessionId) !== sessionId)
    return;
  const kept = { sessionId, programHash: hashOf(runtime), hasReportedCost: false };
  await core.db
    .insertInto('acpSessions')
    .values({ ...kept, agentId: actor.id, ticketId })
    .onConflict((key) => key.columns(['agentId', 'ticketId']).doUpdateSet(kept))
    .execute();
}

export async function noteReportedCost({ core, run: { actor, ticketId } }: Assignment): Promise<void> {
  if (ticketId === null) return;
  await core.db
    .updateTable('acpSessions')
    .set({ hasReportedCost: true })
    .where((row) => row.and({ agentId: actor.id, ticketId }))
    .execute();
}
