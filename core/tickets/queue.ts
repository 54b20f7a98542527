import { sql, type SqlBool } from 'kysely';
import type { Change } from '../actions/change.ts';
import { wake } from '../wakes/wake.ts';
import { isClosed, nextDepth, type Ticket } from './ticket.ts';

// An agent's queue is its tickets to do and in progress. The conditions below are about a row of `tickets`.

export const queued = sql<SqlBool>`tickets.status in ('todo', 'in_progress')`;

export const waitsOnSubTickets = sql<SqlBool>`exists (
  select from tickets as child where child.parent_id = tickets.id and child.status not in ('done', 'cancelled')
)`;

export const workable = sql<SqlBool>`(${queued} and not ${waitsOnSubTickets})`;

/** Whatever else wakes its assignee, a run is for this ticket. */
export const inFlight = sql<SqlBool>`(tickets.status = 'in_progress' and not ${waitsOnSubTickets})`;

/** A failed run has had its turn only where nothing will retry it. */
export const owedATurn = sql<SqlBool>`(tickets.due_since is not null and not exists (
  select from runs as turn join agents as runner on runner.id = turn.agent_id
  where turn.ticket_id = tickets.id and turn.agent_id = tickets.assignee_id and turn.started_at > tickets.due_since
    and not turn.idle
    and (turn.status = 'succeeded' or turn.status in ('failed', 'timed_out') and runner.runtime ->> 'kind' = 'process')
))`;

/** About a row of `agents`. */
export const isBusy = sql<SqlBool>`exists (select from tickets where tickets.assignee_id = agents.id and ${workable})`;

/** Its assignee is a manager that has yet to delegate it, and whose reports are all busy. A run would be wasted. */
export const waitsForAReport = sql<SqlBool>`(
  tickets.status = 'todo' and not exists (select from tickets as child where child.parent_id = tickets.id)
  and tickets.assignee_id in (
    select agents.reports_to from agents
    where agents.company_id = tickets.company_id and agents.reports_to is not null
      and agents.status = 'active' and agents.standing = 'staff' and agents.runtime ->> 'kind' <> 'builtin'
    group by agents.reports_to having bool_and(${isBusy})
  )
)`;

/** Wakes a ticket's assignee. Wakes merge, so the ticket also keeps its claim to a run of its own. */
export async function callAssignee(
  change: Change,
  ticket: Pick<Ticket, 'id' | 'assigneeId' | 'status'>,
  reason: string,
  depth = nextDepth(change.actor),
): Promise<void> {
  const { assigneeId } = ticket;
  if (assigneeId === null || assigneeId === change.actor.id || isClosed(ticket.status)) return;
  await change.db
    .updateTable('tickets')
    .set({ dueSince: sql`now()`, dueDepth: depth })
    .where('id', '=', ticket.id)
    .execute();
  await wake(change, { id: assigneeId }, [{ reason, cause: `ticket:${ticket.id}` }], depth);
}

/**
 * Wakes an agent for the oldest ticket that is still owed a run, unless one is in flight or a run is due. The wake is one that
 * was put off, so it keeps its own depth, and a long queue is not taken for a loop.
 */
export async function callForNextTicket(change: Change, agentId: string): Promise<void> {
  const next = await change.db
    .selectFrom('tickets')
    .innerJoin('agents as assignee', 'assignee.id', 'tickets.assigneeId')
    .select(['tickets.id', 'dueDepth', owedATurn.as('isOwed')])
    .where('assigneeId', '=', agentId)
    .where('assignee.status', '=', 'active')
    .where(sql<SqlBool>`assignee.runtime ->> 'kind' <> 'builtin'`)
    .where(sql<SqlBool>`not exists (select from wakes where wakes.agent_id = assignee.id)`)
    .where(queued)
    .where(sql<SqlBool>`(${inFlight} or ${owedATurn} and not ${waitsForAReport})`)
    .orderBy(inFlight, 'desc')
    .orderBy('tickets.id')
    .limit(1)
    .executeTakeFirst();
  if (!next?.isOwed) return;
  await wake(change, { id: agentId }, [{ reason: 'next-ticket', cause: `ticket:${next.id}` }], next.dueDepth);
}

/** Once an agent has nothing to do, its manager may hand it a ticket that has been waiting. */
export async function callManagerOfIdle(change: Change, agentId: string, depth: number): Promise<void> {
  const waiting = await change.db
    .selectFrom('tickets')
    .select(['id', 'assigneeId', 'status'])
    .where('assigneeId', '=', (query) =>
      query
        .selectFrom('agents')
        .select('reportsTo')
        .where((row) => row.and({ 'agents.id': agentId, 'agents.status': 'active', standing: 'staff' }))
        .where((row) => row.not(isBusy)),
    )
    .where('status', '=', 'todo')
    .where(workable)
    .orderBy('id')
    .limit(1)
    .executeTakeFirst();
  if (waiting) await callAssignee(change, waiting, 'report-idle', depth);
}
