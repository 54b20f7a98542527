import { Refusal } from '#base/errors.ts';
import { perform } from '#core/actions/perform.ts';
import type { Assignment } from './runtime.ts';

export function runBuiltin({ core, run: { actor, wakes }, log, signal }: Assignment): Promise<string> {
  const role = core.registry.roles.get(actor.role);
  if (!role) throw new Refusal('not_found', `The role "${actor.role}" has no built-in code.`);
  return role.builtin({
    agentId: actor.id,
    wakes,
    log: (line) => log.append('out', line),
    async call(action, input) {
      signal.throwIfAborted();
      return perform(core, action, { caller: actor, companyId: actor.companyId, input });
    },
  });
}
