import { randomBytes } from 'node:crypto';
import type { Context } from '../actions/action.ts';
import type { Change } from '../actions/change.ts';
import type { Runtime } from '../agents/runtime.ts';
import { putSecret, readSecret } from '../secrets/secrets.ts';

/** How long the secret before a rotation also signs, so that a receiver can change over with no gap. */
const OVERLAP_MS = 24 * 3_600_000;
const PREDECESSORS_MAX = 50;

interface Stored {
  readonly version: 1;
  readonly current: string;
  readonly previous: string | null;
  readonly madeAtMs: number;
}

export interface Signing {
  /** Newest first. */
  readonly secrets: readonly string[];
  readonly madeAt: Date;
  readonly previousUntil: Date | null;
}

type Reader = Pick<Context, 'core' | 'db' | 'companyId'>;

const nameFor = (agentId: string): string => `webhook secret of agent ${agentId}`;

const urlOf = (runtime: Runtime): string | undefined => (runtime.kind === 'http' ? runtime.url : undefined);

export const newSecret = (): string => `whsec_${randomBytes(32).toString('base64')}`;

/** A successor at the same address has the same receiver, so it signs as its predecessor until it has a secret. */
async function readStored(reader: Reader, agentId: string): Promise<Stored | undefined> {
  for (let id: string | undefined = agentId, step = 0; id && step <= PREDECESSORS_MAX; step++) {
    const secret = await readSecret(reader, nameFor(id));
    if (secret) return secret.value as Stored;
    const pair: { id: string; before: Runtime; after: Runtime } | undefined = await reader.db
      .selectFrom('agents as successor')
      .innerJoin('agents as predecessor', 'predecessor.id', 'successor.succeedsId')
      .select(['predecessor.id', 'predecessor.runtime as before', 'successor.runtime as after'])
      .where('successor.id', '=', id)
      .executeTakeFirst();
    id = pair && urlOf(pair.before) === urlOf(pair.after) ? pair.id : undefined;
  }
  return undefined;
}

export async function readSigning(reader: Reader, agentId: string): Promise<Signing | undefined> {
  const stored = await readStored(reader, agentId);
  if (!stored) return undefined;
  const { current, previous, madeAtMs } = stored;
  const overlaps = previous !== null && Date.now() < madeAtMs + OVERLAP_MS;
  return {
    secrets: overlaps ? [current, previous] : [current],
    madeAt: new Date(madeAtMs),
    previousUntil: overlaps ? new Date(madeAtMs + OVERLAP_MS) : null,
  };
}

/** Gives the new secret. The caller holds the company's lock. */
export async function rotateSecret(
  change: Change,
  agentId: string,
  before: Signing | undefined,
): Promise<string> {
  const value: Stored = {
    version: 1,
    current: newSecret(),
    previous: before?.secrets[0] ?? null,
    madeAtMs: Date.now(),
  };
  await putSecret(change, nameFor(agentId), { label: '', value });
  return value.current;
}
