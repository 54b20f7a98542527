import type { z } from 'zod';
import { INSTANCE_CHAIN } from '../audit/chain.ts';
import type { Core } from '../core.ts';
import { holdRun } from '../runs/run-tokens.ts';
import type { Action } from './action.ts';
import type { Caller } from './actor.ts';
import { authorize } from './authorize.ts';
import { makeChange } from './change.ts';
import { onlyOnce } from './idempotency.ts';
import { validate } from './validate.ts';

export interface Call {
  readonly caller: Caller;
  /** Left out for an action on the instance. */
  readonly companyId?: string | undefined;
  /** In wire form. */
  readonly input: unknown;
}

/** The one way into an action, from every surface: permission, validation, idempotency and audit happen here. */
export async function perform<Input extends z.ZodObject, Output extends z.ZodType>(
  core: Core,
  action: Action<Input, Output>,
  { caller, companyId: named = INSTANCE_CHAIN, input: given }: Call,
): Promise<z.output<Output>> {
  // The audit chain hashes this id, and must hash it as Postgres will give it back.
  const companyId = named.toLowerCase();
  await authorize(core, caller, action.access, companyId);
  const input = validate(action.input, given);
  if (action.kind !== 'command') {
    if (action.kind === 'handoff' && caller.kind === 'agent') await holdRun(core.db, caller);
    return action.handler({ core, db: core.db, companyId, actor: caller }, input);
  }

  return makeChange(core, companyId, caller, async (change) => {
    if (caller.kind === 'agent') await holdRun(change.db, caller);
    const work = async (): Promise<z.output<Output>> => {
      const result = await action.handler(change, input);
      change.recordFirst(action.name, { subject: action.subjectOf(result, input), data: given });
      return result;
    };
    const { clientId } = input as { clientId?: string };
    return clientId === undefined ? work() : onlyOnce(change, action, { ...input, clientId }, work);
  });
}
