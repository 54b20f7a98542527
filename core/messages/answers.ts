import { sql, type RawBuilder } from 'kysely';
import { describeCash } from '#base/money/index.ts';
import { systemActor, type ActorRef } from '../actions/actor.ts';
import type { Change } from '../actions/change.ts';
import type { Agent } from '../agents/agent.ts';
import { companySpend } from '../budgets/spend.ts';
import type { FinishedRun } from '../tickets/after-run.ts';
import { FROM_BOARD, insertMessage, type Message } from './message.ts';

// The board is never left without an answer, whatever becomes of the agent that it wrote to.

const vigil = systemActor('Vigil');

async function answer(
  change: Change,
  by: ActorRef,
  reply: Pick<Message, 'fromId' | 'body' | 'runId'>,
  cause: string,
): Promise<void> {
  const { id } = await insertMessage(change, by, { ...reply, toId: null });
  change.record('messages.send', { subject: `message:${id}`, data: { body: reply.body }, by, cause });
}

async function factsOf({ db, companyId }: Change): Promise<string> {
  const count = (from: string, where: string): RawBuilder<number> =>
    sql<number>`(select count(*)::int from ${sql.table(from)} where company_id = companies.id and ${sql.raw(where)})`;
  const facts = await db
    .selectFrom('companies')
    .select([
      companySpend,
      count('agents', `standing = 'staff' and status = 'active'`).as('active'),
      count('agents', `standing = 'staff' and status = 'paused'`).as('paused'),
      count('tickets', `status not in ('done', 'cancelled')`).as('tickets'),
      count('approvals', `status = 'pending'`).as('requests'),
    ])
    .where('id', '=', companyId)
    .executeTakeFirstOrThrow();
  return [
    `Agents: ${facts.active} active, ${facts.paused} paused`,
    `Open tickets: ${facts.tickets}`,
    `Requests waiting for you: ${facts.requests}`,
    `Spent this month: ${describeCash(facts.spent)}`,
  ].join('\n');
}

/** For a recipient that will not read the board's message now: one that is built in, or paused. */
export async function answerInPlaceOf(change: Change, agent: Agent, asked: Message): Promise<void> {
  const body =
    agent.runtime.kind === 'builtin'
      ? `${agent.name} runs built-in code, which cannot converse. To talk to it, give it a model in its settings. From the records:\n\n${await factsOf(change)}`
      : `${agent.name} is paused, and will read this when it is resumed.`;
  await answer(change, vigil, { fromId: agent.id, body, runId: null }, `message:${asked.id}`);
}

/** A run that the board's message woke, and that wrote nothing back, answers with its summary. True if it answered. */
export async function answerBoardFor(change: Change, run: FinishedRun): Promise<boolean> {
  if (!run.wakes.some(({ reason }) => reason === FROM_BOARD)) return false;
  const { name, hasAnswered } = await change.db
    .selectFrom('agents')
    .select('name')
    .select((row) =>
      row
        .exists(
          row
            .selectFrom('messages')
            .select('messages.id')
            .where((message) => message.and({ fromId: run.agentId, runId: run.id }))
            .where('toId', 'is', null),
        )
        .as('hasAnswered'),
    )
    .where('id', '=', run.agentId)
    .executeTakeFirstOrThrow();
  if (hasAnswered) return true;

  const reply = { fromId: run.agentId, runId: run.id };
  const cause = `run:${run.id}`;
  const summary = run.summary?.trim() ?? '';
  if (run.status === 'succeeded' && summary !== '') {
    await answer(change, { kind: 'agent', id: run.agentId, name }, { ...reply, body: summary }, cause);
    return true;
  }
  await answer(
    change,
    vigil,
    { ...reply, body: `The run of ${name} ended without an answer. ${summary}`.trim() },
    cause,
  );
  return false;
}
