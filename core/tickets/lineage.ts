import { z } from 'zod';
import { id } from '../actions/fields.ts';
import type { InCompany } from '../actions/lookup.ts';
import { readTicket, type Ticket } from './ticket.ts';

export const lineageSchema = z
  .array(z.object({ kind: z.enum(['ticket', 'goal', 'mission']), id, title: z.string() }))
  .describe('Why it matters, nearest first: its parent tickets, its goals, and the mission.');

export async function parentsOf(company: InCompany, ticket: Pick<Ticket, 'parentId'>): Promise<Ticket[]> {
  const parents: Ticket[] = [];
  for (let { parentId } = ticket; parentId !== null; { parentId } = parents.at(-1)!) {
    parents.push(await readTicket(company, parentId));
  }
  return parents;
}

export async function lineageOf(company: InCompany, ticket: Ticket): Promise<z.output<typeof lineageSchema>> {
  const { db, companyId } = company;
  const parents = await parentsOf(company, ticket);
  const lineage: z.output<typeof lineageSchema> = parents.map((parent) => ({ kind: 'ticket', ...parent }));

  let goalId = [ticket, ...parents].find((each) => each.goalId !== null)?.goalId ?? null;
  while (goalId !== null) {
    const goal = await db
      .selectFrom('goals')
      .select(['id', 'title', 'parentId'])
      .where('id', '=', goalId)
      .executeTakeFirstOrThrow();
    lineage.push({ kind: 'goal', ...goal });
    goalId = goal.parentId;
  }
  const { mission } = await db
    .selectFrom('companies')
    .select('mission')
    .where('id', '=', companyId)
    .executeTakeFirstOrThrow();
  return [...lineage, { kind: 'mission', id: companyId, title: mission }];
}
