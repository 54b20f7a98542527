import type { InCompany } from '../actions/lookup.ts';
import type { Template } from './template.ts';

/** A company's mission, active goals and agents, from which another like it can be made. It holds no secret. */
export async function templateOf({ db, companyId }: InCompany): Promise<Template> {
  const { name, mission, strategy, monthlyBudget } = await db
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
  const keyIn = (rows: readonly { id: string }[], id: string | null): string | undefined =>
    rows.find((row) => row.id === id)?.id;

  return {
    ...{ format: 'vigil-template', version: 1, name, description: '', mission, strategy, monthlyBudget },
    goals: goals.map(({ id, title, description, target, parentId }) => ({
      key: id,
      title,
      description,
      target,
      parent: keyIn(goals, parentId),
    })),
    agents: agents.map(
      ({
        id,
        companyId: _companyId,
        goalId,
        reportsTo,
        status: _status,
        pausedFor: _pausedFor,
        standing: _standing,
        sponsorId: _sponsorId,
        succeedsId: _succeedsId,
        createdAt: _createdAt,
        ...agent
      }) => ({
        ...agent,
        key: id,
        goal: keyIn(goals, goalId),
        reportsTo: keyIn(agents, reportsTo),
      }),
    ),
  };
}
