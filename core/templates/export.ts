import type { InCompany } from '../actions/lookup.ts';
import { newAgentSchema } from '../agents/agent.ts';
import { newCompanySchema } from '../companies/company.ts';
import { exportSkills } from '../skills/in-templates.ts';
import { fieldsOf, type Template } from './template.ts';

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
  const keyIn = (rows: readonly { id: string }[], id: string | null): string | undefined =>
    rows.find((row) => row.id === id)?.id;

  return {
    ...{ format: 'vigil-template', version: 1, description: '', ...fieldsOf(newCompanySchema, company) },
    goals: goals.map(({ id, title, description, target, parentId }) => ({
      key: id,
      title,
      description,
      target,
      parent: keyIn(goals, parentId),
    })),
    agents: agents.map((agent) => ({
      ...fieldsOf(newAgentSchema.omit({ goalId: true }), agent),
      key: agent.id,
      goal: keyIn(goals, agent.goalId),
      reportsTo: keyIn(agents, agent.reportsTo),
      skills: held.filter(({ agentId }) => agentId === agent.id).map(({ name }) => name),
    })),
    skills: await exportSkills({ db, companyId }),
  };
}
