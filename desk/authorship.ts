import { newId } from '#base/ids.ts';
import type { Context } from '#core/actions/action.ts';
import { actorRefSchema, refOf, runIdOf } from '#core/actions/actor.ts';
import { id, time } from '#core/actions/fields.ts';

/** Every signal, forecast, proposal and report points to who made it, in which run, and for which goal. */
export const authoredFields = {
  id,
  author: actorRefSchema,
  runId: id.nullable(),
  goalId: id.nullable(),
  createdAt: time,
};

interface Authorship {
  readonly id: string;
  readonly companyId: string;
  readonly author: string;
  readonly runId: string | null;
  readonly goalId: string | null;
}

export function authoredBy({ companyId, actor }: Context): Authorship {
  const goalId = actor.kind === 'agent' ? actor.goalId : null;
  return { id: newId(), companyId, author: JSON.stringify(refOf(actor)), runId: runIdOf(actor), goalId };
}
