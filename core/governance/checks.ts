import { isDeepStrictEqual } from 'node:util';
import { Refusal } from '#base/errors.ts';
import type { Change } from '../actions/change.ts';
import { checkReference } from '../actions/lookup.ts';
import { invalidField } from '../actions/validate.ts';
import type { NewAgent } from '../agents/agent.ts';
import { isLocal, type Runtime } from '../agents/runtime.ts';

/** Whether it starts a program on the machine that all companies share, or sends a run's token elsewhere. */
export const reachesOutside = (runtime: Runtime): boolean => isLocal(runtime) || runtime.kind === 'http';

/** What the operator grants: all of a runtime but its model and the network, which is compared apart. */
export function grantOf(runtime: Runtime): object {
  return { ...runtime, provider: undefined, model: undefined, network: undefined };
}

const hasNetwork = (runtime: Runtime): boolean => isLocal(runtime) && runtime.network === true;

/** Only the operator gives an agent a reach beyond Vigil that it has not been `granted` already. */
export function checkReach({ actor }: Change, runtime: Runtime, granted?: Runtime): void {
  if (!reachesOutside(runtime) || (actor.kind === 'person' && actor.operator)) return;
  const operatorOnly = (what: string): Refusal =>
    new Refusal('forbidden', `runtime: only the instance's operator may ${what}`);
  if (!granted || !isDeepStrictEqual(grantOf(runtime), grantOf(granted))) {
    throw operatorOnly(
      runtime.kind === 'http' ? 'set the address of a webhook' : 'set the command that an agent runs',
    );
  }
  if (hasNetwork(runtime) && !hasNetwork(granted)) throw operatorOnly('let an agent reach the network');
}

async function checkManager({ db, companyId }: Change, id: string): Promise<void> {
  const manager = await db
    .selectFrom('agents')
    .select(['name', 'status', 'standing'])
    .where((row) => row.and({ companyId, id }))
    .executeTakeFirst();
  if (!manager) throw invalidField('reportsTo', "is not one of this company's agents");
  if (manager.status === 'fired') throw invalidField('reportsTo', `${manager.name} has been fired`);
  if (manager.standing !== 'staff') throw invalidField('reportsTo', `${manager.name} is not yet hired`);
}

export async function checkAgent(change: Change, agent: NewAgent): Promise<void> {
  const { roles } = change.core.registry;
  if (agent.runtime.kind === 'builtin' && !roles.has(agent.role)) {
    throw invalidField(
      'runtime',
      `is required, because only these roles are built in: ${[...roles.keys()].join(', ')}`,
    );
  }
  await checkReference(change, 'goalId', 'goals', agent.goalId);
  if (agent.reportsTo !== null) await checkManager(change, agent.reportsTo);
}
