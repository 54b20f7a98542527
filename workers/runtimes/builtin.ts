import { once } from 'node:events';
import { Refusal } from '#base/errors.ts';
import { perform } from '#core/actions/perform.ts';
import type { BuiltinRun } from '#core/agents/roles.ts';
import type { Assignment } from './runtime.ts';

/** Runs a role's own code, as its agent. */
export async function runRoleCode<Result>(
  { core, run: { actor, wakes }, log, signal }: Assignment,
  code: (run: BuiltinRun) => Promise<Result>,
): Promise<Result> {
  signal.throwIfAborted();
  // Code in our own process cannot be killed. When it must stop it is left behind, and its calls are refused.
  const stopped = once(signal, 'abort').then(() => Promise.reject(new Error('The run was stopped.')));
  const work = Promise.try(code, {
    agentId: actor.id,
    wakes,
    log: (line) => log.append('out', line),
    async call(action, input) {
      signal.throwIfAborted();
      return perform(core, action, { caller: actor, companyId: actor.companyId, input });
    },
  });
  return Promise.race([work, stopped]);
}

export async function runBuiltin(assignment: Assignment): Promise<string> {
  const name = assignment.run.actor.role;
  const role = assignment.core.registry.roles.get(name);
  if (!role) throw new Refusal('not_found', `The role "${name}" has no built-in code.`);
  return runRoleCode(assignment, role.builtin);
}
