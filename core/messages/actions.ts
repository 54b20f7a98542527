import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineCommand, defineQuery } from '../actions/action.ts';
import { refOf, runIdOf, type AgentActor } from '../actions/actor.ts';
import type { Change } from '../actions/change.ts';
import { clientId, id, requiredText } from '../actions/fields.ts';
import { checkReference } from '../actions/lookup.ts';
import { pageOf, paging, readPage } from '../actions/paging.ts';
import { can, type Permission } from '../actions/permissions.ts';
import { invalidField } from '../actions/validate.ts';
import type { Agent } from '../agents/agent.ts';
import { readAgent } from '../agents/staff.ts';
import { lockCompany } from '../companies/company.ts';
import { wake } from '../wakes/wake.ts';
import { answerInPlaceOf } from './answers.ts';
import { checkCaps } from './caps.ts';
import { wakeReasonOf } from './delivery.ts';
import { insertMessage, messageSchema } from './message.ts';

const MESSAGE_LENGTH_MAX = 4_000;

/** What a person writes reaches a model as an instruction of the board's, so only an owner may. */
const sendMessages: Permission = { name: 'messages.send', levels: ['owner'], agents: 'all' };

async function chiefOf({ db, companyId }: Change): Promise<string> {
  const chief = await db
    .selectFrom('agents')
    .select('id')
    .where((row) => row.and({ companyId, role: 'ceo', standing: 'staff' }))
    .where('status', '<>', 'fired')
    .orderBy('id')
    .executeTakeFirstOrThrow(() => invalidField('toId', 'is required, because the company has no CEO'));
  return chief.id;
}

async function readRecipient(change: Change, toId: string): Promise<Agent> {
  await checkReference(change, 'toId', 'agents', toId);
  const recipient = await readAgent(change, toId);
  if (recipient.status === 'fired') throw new Refusal('conflict', `${recipient.name} has been fired.`);
  return recipient;
}

async function checkSender(change: Change, sender: AgentActor, recipient: Agent | undefined): Promise<void> {
  if (recipient?.id === sender.id) throw invalidField('toId', 'is the sender. Keep a note instead');
  if (sender.standing !== 'staff' || (recipient && recipient.standing !== 'staff')) {
    throw new Refusal(
      'forbidden',
      'Until it is hired, an agent exchanges no messages. Comment on its ticket.',
    );
  }
  if (recipient?.runtime.kind === 'builtin') {
    throw new Refusal('conflict', `${recipient.name} runs built-in code, which reads no messages.`);
  }
  await checkCaps(change, sender, recipient?.id ?? null);
}

export const messageActions = [
  defineQuery({
    name: 'messages.list',
    summary: 'List messages. An agent sees only its own',
    route: 'GET /messages',
    access: can.read,
    tool: true,
    input: z.strictObject({
      ...paging,
      agentId: id.optional().describe('Only those to or from this agent.'),
      between: z
        .enum(['board', 'agents'])
        .optional()
        .describe('Only those to or from the board, or only the rest.'),
    }),
    output: pageOf(messageSchema),
    handler({ db, companyId, actor }, { agentId, between, ...page }) {
      let query = db.selectFrom('messages').selectAll().where('companyId', '=', companyId);
      for (const party of [agentId, actor.kind === 'agent' ? actor.id : undefined]) {
        if (party !== undefined)
          query = query.where((row) => row('fromId', '=', party).or('toId', '=', party));
      }
      if (between !== undefined) {
        query = query.where((row) => {
          const withBoard = row.or([row('fromId', 'is', null), row('toId', 'is', null)]);
          return between === 'board' ? withBoard : row.not(withBoard);
        });
      }
      return readPage(query, page);
    },
  }),
  defineCommand({
    name: 'messages.send',
    summary: 'Write to the board, or to an agent, which wakes it. To give work, use a ticket',
    route: 'POST /messages',
    creates: true,
    access: sendMessages,
    tool: true,
    subject: 'message',
    input: z.strictObject({
      toId: id.optional().describe('Left out, an agent writes to the board, and a person to the CEO.'),
      body: requiredText(MESSAGE_LENGTH_MAX),
      clientId: clientId.optional(),
    }),
    output: messageSchema,
    async handler(change, input) {
      const { actor } = change;
      await lockCompany(change);
      const toId = input.toId ?? (actor.kind === 'agent' ? null : await chiefOf(change));
      const recipient = toId === null ? undefined : await readRecipient(change, toId);
      if (actor.kind === 'agent') await checkSender(change, actor, recipient);

      const fromId = actor.kind === 'agent' ? actor.id : null;
      const message = await insertMessage(change, refOf(actor), {
        fromId,
        toId,
        body: input.body,
        runId: runIdOf(actor),
      });
      if (!recipient) return message;
      if (recipient.status === 'active' && recipient.runtime.kind !== 'builtin') {
        await wake(change, { id: recipient.id }, [wakeReasonOf(message)]);
      } else if (fromId === null) await answerInPlaceOf(change, recipient, message);
      return message;
    },
  }),
];
