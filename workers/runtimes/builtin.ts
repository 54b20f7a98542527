import { once } from 'node:events';
import { Refusal } from '#base/errors.ts';
import { perform } from '#core/actions/perform.ts';
import type { Assignment } from './runtime.ts';

export async function runBuiltin({ core, run: { actor, wakes }, log, signal }: Assignment): Promise<string> {
  const role = core.registry.roles.get(actor.role);
  if (!role) throw new Refusal('not_found', `The role "${actor.role}" has no built-in code.`);
  signal.throwIfAborted();
  // Code in our own process cannot be killed. When it must stop it is left behind, and its calls are refused.
  const stopped = once(signal, 'abort').then(() => Promise.reject(new Error('The run was stopped.')));
  const work = Promise.try(role.builtin, {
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
