import { z } from 'zod';
import { id } from '../actions/fields.ts';
import type { InCompany } from '../actions/lookup.ts';
import { goalsUpFrom } from '../goals/goal.ts';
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
  const goalId = [ticket, ...parents].find((each) => each.goalId !== null)?.goalId ?? null;
  const goals = await goalsUpFrom(company, goalId);
  const { mission } = await db
    .selectFrom('companies')
    .select('mission')
    .where('id', '=', companyId)
    .executeTakeFirstOrThrow();
  return [
    ...parents.map((parent) => ({ kind: 'ticket' as const, ...parent })),
    ...goals.map((goal) => ({ kind: 'goal' as const, ...goal })),
    { kind: 'mission', id: companyId, title: mission },
  ];
}
