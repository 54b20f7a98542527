import { shareRead } from '#base/database/gather.ts';
import { Refusal } from '#base/errors.ts';
import type { Core } from '../core.ts';
import { isManager } from '../governance/org-chart.ts';
import type { Access } from './action.ts';
import type { AgentActor, Caller } from './actor.ts';
import { id } from './fields.ts';
import { notFound, type InCompany } from './lookup.ts';
import { can, type AccessLevel, type Permission } from './permissions.ts';

export async function accessLevelOf({ db, companyId }: InCompany, personId: string): Promise<AccessLevel> {
  const member = await shareRead(db, `member ${companyId} ${personId}`, () =>
    db
      .selectFrom('members')
      .select('level')
      .where('companyId', '=', companyId)
      .where('personId', '=', personId)
      .executeTakeFirst(),
  );
  if (!member) throw notFound('company')();
  return member.level;
}

export function requireLevel(
  level: AccessLevel,
  { name, levels }: Pick<Permission, 'name' | 'levels'>,
): void {
  if (levels.includes(level)) return;
  const who =
    levels.length === 0 ? 'only an agent has' : `needs ${levels.join(' or ')} access, and yours is ${level}`;
  throw new Refusal('forbidden', `This takes the permission ${name}, which ${who}.`);
}

async function isGranted(
  { db, registry }: Core,
  agent: AgentActor,
  permission: Permission,
): Promise<boolean> {
  if (registry.roles.get(agent.role)?.permissions.includes(permission)) return true;
  // Whatever its role, an agent with reports leads them.
  return permission === can.leadStaff && isManager({ db, companyId: agent.companyId }, agent.id);
}

async function requireGrant(core: Core, agent: AgentActor, permission: Permission): Promise<void> {
  if (permission.agents === 'all') return;
  if (permission.agents === 'never') throw new Refusal('forbidden', 'Only a person may do this.');
  if (!(await isGranted(core, agent, permission))) {
    throw new Refusal(
      'forbidden',
      `The role "${agent.role}" does not have the permission ${permission.name}.`,
    );
  }
  if (agent.standing === 'staff' || (agent.standing === 'shadow' && permission.inShadow)) return;
  throw new Refusal('forbidden', `An agent has the permission ${permission.name} only once it is hired.`);
}

/** Throws unless the caller may act. To an outsider, a company does not exist. */
export async function authorize(
  core: Core,
  caller: Caller,
  access: Access,
  companyId: string,
): Promise<void> {
  if (typeof access === 'string') {
    if (caller.kind !== 'person') throw new Refusal('forbidden', 'Only a person may do this.');
    if (access === 'operator' && !caller.operator) {
      throw new Refusal('forbidden', "Only the instance's operator may do this.");
    }
  } else if (caller.kind === 'agent') {
    if (caller.companyId !== companyId) throw notFound('company')();
    await requireGrant(core, caller, access);
  } else {
    if (!id.safeParse(companyId).success) throw notFound('company')();
    requireLevel(await accessLevelOf({ db: core.db, companyId }, caller.id), access);
  }
}
