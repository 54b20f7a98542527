import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineCommand, defineQuery } from '#core/actions/action.ts';
import { isInPerson } from '#core/actions/actor.ts';
import { accessLevelOf } from '#core/actions/authorize.ts';
import { text } from '#core/actions/fields.ts';
import { notFound, type InCompany } from '#core/actions/lookup.ts';
import { can } from '#core/actions/permissions.ts';
import { raiseAlert } from '#core/alerts/alert.ts';
import { voidApprovals } from '#core/approvals/requests.ts';
import { workingStates } from '#markets/order-states.ts';
import { deskStates } from '#risk/index.ts';
import { tellEngine } from '../engine/inbox.ts';
import { canOnDesk } from '../permissions.ts';
import { orderApproval } from '../proposals/order-approval.ts';
import { refuseUntilConfirmed } from '../upkeep/restore.ts';
import { readVenues } from '../venues/venue.ts';
import { deskSchema, limitsSchema, lockDesk, readDesk, speed, type Desk } from './desk.ts';

async function showDesk(company: InCompany): Promise<Desk> {
  const desk = await readDesk(company);
  const isReal =
    desk.mode === 'live' &&
    (await readVenues(company)).some(({ openedAt, simulated }) => openedAt && !simulated);
  const { workingOrders } = await company.db
    .selectFrom('orders')
    .select((row) => row.fn.countAll<number>().as('workingOrders'))
    .where('companyId', '=', company.companyId)
    .where('status', 'in', workingStates)
    .executeTakeFirstOrThrow();
  return {
    ...desk,
    workingOrders,
    source: desk.source.kind,
    money: desk.mode !== 'live' ? 'paper' : isReal ? 'real' : 'simulated',
  };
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
    if ((await readDesk(change)).mode !== 'replay')
      throw new Refusal('conflict', 'Only a replay has a speed.');
    await change.db.updateTable('desks').set(changes).where('companyId', '=', change.companyId).execute();
    return showDesk(change);
  },
});

export const updateLimits = defineCommand({
  name: 'desk.updateLimits',
  summary: 'Make a new version of the limits. Only an owner can loosen one',
  route: 'PATCH /desk/limits',
  access: canOnDesk.setState,
  subject: () => 'desk:limits',
  input: limitsSchema.partial(),
  output: deskSchema,
  async handler(change, changes) {
    const { db, companyId, actor } = change;
    await lockDesk(change);
    const before = await readDesk(change);
    const limits = { ...before.limits, ...changes };
    const loosened = (Object.keys(limits) as (keyof typeof limits)[]).find((name) =>
      name === 'closeMarginSeconds' ? limits[name] < before.limits[name] : limits[name] > before.limits[name],
    );
    if (loosened && (!isInPerson(actor) || (await accessLevelOf(change, actor.id)) !== 'owner')) {
      throw new Refusal('forbidden', `${loosened}: only an owner may loosen a limit`);
    }
    const version = before.limitsVersion + 1;
    await db
      .insertInto('deskLimits')
      .values({ companyId, version, limits: JSON.stringify(limits) })
      .execute();
    await db
      .updateTable('desks')
      .set({ limitsVersion: version })
      .where('companyId', '=', companyId)
      .execute();
    return showDesk(change);
  },
});

export const setExecution = defineCommand({
  name: 'desk.setExecution',
  summary: "Set whether a strategy's orders take what is offered or rest at the best bid",
  route: 'PATCH /desk/strategies/:name',
  access: { ...canOnDesk.setState, agents: 'never' },
  subject,
  input: deskSchema.shape.strategies.element.omit({ capital: true }).strict(),
  output: deskSchema,
  async handler(change, wanted) {
    await lockDesk(change);
    const before = (await readDesk(change)).strategies;
    if (!before.some(({ name }) => name === wanted.name)) throw notFound('strategy on this desk')();
    const strategies = JSON.stringify(
      before.map((each) => (each.name === wanted.name ? { ...each, ...wanted } : each)),
    );
    await change.db
      .updateTable('desks')
      .set({ strategies })
      .where('companyId', '=', change.companyId)
      .execute();
    return showDesk(change);
  },
});

const stateTitles = {
  active: 'The desk is trading again',
  'reduce-only': 'The desk may only reduce',
  halted: 'The desk is halted',
};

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
    const before = await lockDesk(change);
    if (!isInPerson(actor) && deskStates.indexOf(state) < deskStates.indexOf(before.state)) {
      throw new Refusal('forbidden', `The desk is ${before.state}, and only a person may loosen it.`);
    }
    if (state !== 'halted') await refuseUntilConfirmed(change);
    const stateReason = state === 'active' ? null : `${actor.name}: ${reason.trim() || 'no reason given'}`;
    await db.updateTable('desks').set({ state, stateReason }).where('companyId', '=', companyId).execute();

    if (state !== before.state) {
      const detail = stateReason ?? `${actor.name} resumed it.`;
      await raiseAlert(change, { topic: 'halts', title: stateTitles[state], detail, page: '' });
    }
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
