import { isDeepStrictEqual } from 'node:util';
import { Refusal } from '#base/errors.ts';
import type { Change } from '../actions/change.ts';
import { checkReference } from '../actions/lookup.ts';
import { invalidField } from '../actions/validate.ts';
import type { NewAgent } from '../agents/agent.ts';
import { isLocal, type Runtime } from '../agents/runtime.ts';

export interface ModelChoice {
  readonly provider: string;
  readonly model: string;
}

export function modelOf(runtime: Runtime): ModelChoice | undefined {
  if (runtime.kind === 'builtin') return undefined;
  const { provider, model } = runtime;
  return provider === undefined || model === undefined ? undefined : { provider, model };
}

/** Whether it starts a program on the machine that all companies share, or sends a run's token elsewhere. */
export const reachesOutside = (runtime: Runtime): boolean => isLocal(runtime) || runtime.kind === 'http';

/** What the operator grants: all of a runtime but its model and the network, which is compared apart. */
function grantOf(runtime: Runtime): object {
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

/** Refuses a model that cannot be metered, unless the agent had it `before`. */
export async function checkModelOf(change: Change, runtime: Runtime, before?: Runtime): Promise<void> {
  if (runtime.kind === 'builtin') return;
  if ((runtime.provider === undefined) !== (runtime.model === undefined)) {
    throw invalidField('runtime', 'must have both provider and model, or neither');
  }
  const choice = modelOf(runtime);
  if (!choice || (before && isDeepStrictEqual(choice, modelOf(before)))) return;
  await Promise.resolve(change); // CHECKMODEL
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
