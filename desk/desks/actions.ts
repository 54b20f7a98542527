import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineCommand, defineQuery } from '#core/actions/action.ts';
import { text } from '#core/actions/fields.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import { can } from '#core/actions/permissions.ts';
import { voidApprovals } from '#core/approvals/requests.ts';
import { deskStates } from '#risk/index.ts';
import { tellEngine } from '../engine/inbox.ts';
import { canOnDesk } from '../permissions.ts';
import { orderApproval } from '../proposals/order-approval.ts';
import { deskSchema, noDesk, readDesk, speed, type Desk } from './desk.ts';

async function showDesk(company: InCompany): Promise<Desk> {
  const desk = await readDesk(company);
  return { ...desk, source: desk.source.kind };
}

const subject = (): string => 'desk:settings';

export const getDesk = defineQuery({
  name: 'desk.get',
  summary: "Read the desk's mode, state, clock and limits",
  route: 'GET /desk',
  access: can.read,
  input: z.strictObject({}),
  output: deskSchema,
  handler: showDesk,
});

export const updateDesk = defineCommand({
  name: 'desk.update',
  summary: "Change a replay's speed",
  route: 'PATCH /desk',
  access: { ...canOnDesk.setState, agents: 'never' },
  subject,
  input: z.strictObject({ speed }),
  output: deskSchema,
  async handler(change, changes) {
    await change.db.updateTable('desks').set(changes).where('companyId', '=', change.companyId).execute();
    return showDesk(change);
  },
});

export const setDeskState = defineCommand({
  name: 'desk.setState',
  summary: 'Halt the desk, let it only reduce, or resume it. Only a person can loosen it',
  route: 'POST /desk/state',
  access: canOnDesk.setState,
  subject: () => 'desk:state',
  input: z.strictObject({ state: z.enum(deskStates), reason: text(2_000).default('') }),
  output: deskSchema,
  async handler(change, { state, reason }) {
    const { db, companyId, actor } = change;
    // Every batch locks this row too, so no order is accepted after a halt has been answered.
    const before = await db
      .selectFrom('desks')
      .select('state')
      .where('companyId', '=', companyId)
      .forNoKeyUpdate()
      .executeTakeFirstOrThrow(noDesk);
    if (actor.kind === 'agent' && deskStates.indexOf(state) < deskStates.indexOf(before.state)) {
      throw new Refusal('forbidden', `The desk is ${before.state}, and only a person may loosen it.`);
    }
    const stateReason = state === 'active' ? null : `${actor.name}: ${reason.trim() || 'no reason given'}`;
    await db.updateTable('desks').set({ state, stateReason }).where('companyId', '=', companyId).execute();

    if (state === 'active' && before.state !== 'active') await tellEngine(change, { kind: 'resumed' });
    if (state === 'reduce-only') await tellEngine(change, { kind: 'tightened' });
    if (state === 'halted') {
      const waiting = await db
        .selectFrom('proposals')
        .select('id')
        .where((row) => row.and({ companyId, status: 'awaiting_approval' }))
        .execute();
      await voidApprovals(
        change,
        orderApproval.name,
        waiting.map(({ id }) => id),
        'The desk was halted.',
      );
      await tellEngine(change, { kind: 'halted' });
    }
    return showDesk(change);
  },
});
