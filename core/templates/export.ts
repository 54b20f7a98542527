import type { InCompany } from '../actions/lookup.ts';
import { newAgentSchema } from '../agents/agent.ts';
import { newCompanySchema } from '../companies/company.ts';
import { exportSkills } from '../skills/in-templates.ts';
import { fieldsOf, type Template } from './template.ts';

/** Keys made from names, and in the order that an import would create them in, so that a second export is the same. */
function keysFor<Above extends string, Row extends { id: string } & Record<Above, string | null>>(
  rows: readonly Row[],
  above: Above,
  nameOf: (row: Row) => string,
): Map<string | null, { key: string; row: Row }> {
  const keyed = new Map<string | null, { key: string; row: Row }>();
  const taken = new Set<string>();
  const visit = (row: Row | undefined): void => {
    if (!row || keyed.has(row.id)) return;
    visit(rows.find(({ id }) => id === row[above]));
    const words = nameOf(row)
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? ['item'];
    const stem = words.slice(0, 5).join('-').slice(0, 60).toWellFormed();
    let key = stem;
    for (let count = 2; taken.has(key); count++) key = `${stem}-${count}`;
    taken.add(key);
    keyed.set(row.id, { key, row });
  };
  rows.forEach(visit);
  return keyed;
}

/** A company's mission, active goals, agents and skills, from which another like it can be made. It holds no secret. */
export async function templateOf({ db, companyId }: InCompany): Promise<Template> {
  const company = await db
    .selectFrom('companies')
    .selectAll()
    .where('id', '=', companyId)
    .executeTakeFirstOrThrow();
  const goals = await db
    .selectFrom('goals')
    .selectAll()
    .where((row) => row.and({ companyId, status: 'active' }))
    .orderBy('id')
    .execute();
  const agents = await db
    .selectFrom('agents')
    .selectAll()
    .where('companyId', '=', companyId)
    .where('status', '!=', 'fired')
    .where('standing', '=', 'staff')
    .orderBy('id')
    .execute();
  const held = await db
    .selectFrom('agentSkills')
    .selectAll()
    .where('companyId', '=', companyId)
    .orderBy('name')
    .execute();
  const [goalKeys, agentKeys] = [
    keysFor(goals, 'parentId', ({ title }) => title),
    keysFor(agents, 'reportsTo', ({ name }) => name),
  ];

  return {
    ...{ format: 'vigil-template', version: 1, description: '', ...fieldsOf(newCompanySchema, company) },
    goals: [...goalKeys.values()].map(({ key, row: { title, description, target, parentId } }) => ({
      key,
      title,
      description,
      target,
      parent: goalKeys.get(parentId)?.key,
    })),
    agents: [...agentKeys.values()].map(({ key, row: agent }) => ({
      ...fieldsOf(newAgentSchema.omit({ goalId: true }), agent),
      key,
      goal: goalKeys.get(agent.goalId)?.key,
      reportsTo: agentKeys.get(agent.reportsTo)?.key,
      skills: held.filter(({ agentId }) => agentId === agent.id).map(({ name }) => name),
    })),
    skills: await exportSkills({ db, companyId }),
  };
}
