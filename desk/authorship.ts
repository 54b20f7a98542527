import { newId } from '#base/ids.ts';
import type { Context } from '#core/actions/action.ts';
import { actorRefSchema, isInPerson, refOf, runIdOf } from '#core/actions/actor.ts';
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
  // The gate allows a person some orders that it allows no model.
  const author = { ...refOf(actor), kind: isInPerson(actor) ? 'person' : 'agent' };
  return { id: newId(), companyId, author: JSON.stringify(author), runId: runIdOf(actor), goalId };
}
