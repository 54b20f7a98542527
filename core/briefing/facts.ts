import { sql, type RawBuilder } from 'kysely';
import type { Db } from '#base/database/database.ts';
import type { ActorRef } from '../actions/actor.ts';
import { reportState } from '../tickets/briefing.ts';

const LIST_LENGTH_MAX = 50;
const COMMENTS_MAX = 20;
const EARLIER_RUNS_MAX = 3;

interface TicketLine {
  readonly id: string;
  readonly title: string;
  readonly status: string;
  /** How many the list would have had without its limit. */
  readonly total: number;
}

export interface Facts {
  readonly company: { name: string; mission: string; strategy: string };
  readonly title: string;
  readonly jobDescription: string;
  readonly goalId: string | null;
  readonly manager: { id: string; name: string } | null;
  readonly reports: { id: string; name: string; role: string; status: string; total: number }[];
  readonly goals: { id: string; title: string; description: string; total: number }[];
  readonly tickets: TicketLine[];
  readonly notes: { title: string; text: string }[];
  readonly since: Date | null;
  /** Whether each of the given conditions holds. */
  readonly holds: boolean[];
}

export interface TicketFacts {
  readonly title: string;
  readonly body: string;
  readonly status: string;
  readonly parentId: string | null;
  readonly goalId: string | null;
  readonly createdBy: ActorRef;
  readonly children: TicketLine[];
  readonly comments: { body: string; author: ActorRef; total: number }[];
  readonly runs: { status: string; summary: string }[];
}

/** One statement, because every run of a program pays for it. */
export async function readFacts(
  db: Db,
  agentId: string,
  conditions: readonly RawBuilder<boolean>[],
): Promise<Facts> {
  const { rows } = await sql<Facts>`
    select title, job_description, goal_id, array[${sql.join(conditions)}]::boolean[] as holds,
      (select to_json(found) from (
        select name, mission, strategy from companies where id = me.company_id) found) as company,
      (select to_json(found) from (select id, name from agents where id = me.reports_to) found) as manager,
      array(select to_json(found) from (
        select id, name, role, ${reportState} as status, count(*) over () as total from agents
        where company_id = me.company_id and reports_to = me.id and status <> 'fired' and standing = 'staff'
        order by id limit ${LIST_LENGTH_MAX}) found) as reports,
      array(select to_json(found) from (
        select id, title, description, count(*) over () as total from goals
        where company_id = me.company_id and status = 'active'
        order by id is not distinct from me.goal_id desc, id limit ${LIST_LENGTH_MAX}) found) as goals,
      array(select to_json(found) from (
        select id, title, status, count(*) over () as total from tickets
        where assignee_id = me.id and status not in ('done', 'cancelled')
        order by id limit ${LIST_LENGTH_MAX}) found) as tickets,
      array(select to_json(found) from (
        select title, text from notes where agent_id = me.id order by updated_at desc) found) as notes,
      (select started_at from runs where agent_id = me.id and status = 'succeeded' and not idle
        order by id desc limit 1) as since
    from agents me where id = ${agentId}`.execute(db);
  return rows[0]!;
}

export async function readTicketFacts(db: Db, ticketId: string): Promise<TicketFacts> {
  const { rows } = await sql<TicketFacts>`
    select title, body, status, parent_id, goal_id, created_by,
      array(select to_json(found) from (
        select id, title, status, count(*) over () as total from tickets
        where parent_id = ticket.id order by id desc limit ${LIST_LENGTH_MAX}) found) as children,
      array(select to_json(found) from (
        select body, author, count(*) over () as total from comments
        where ticket_id = ticket.id order by id desc limit ${COMMENTS_MAX}) found) as comments,
      array(select to_json(found) from (
        select status, summary from runs where ticket_id = ticket.id and summary <> '' and not idle
        order by id desc limit ${EARLIER_RUNS_MAX}) found) as runs
    from tickets ticket where id = ${ticketId}`.execute(db);
  return rows[0]!;
}
