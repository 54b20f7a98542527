import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineCommand, defineQuery } from '#core/actions/action.ts';
import { actorRefSchema, type ActorRef, type Caller } from '#core/actions/actor.ts';
import { cash, id, requiredText, size, text, time } from '#core/actions/fields.ts';
import { notFound, type InCompany } from '#core/actions/lookup.ts';
import { pageOf, paging, readPage } from '#core/actions/paging.ts';
import { can } from '#core/actions/permissions.ts';
import { isWorking, orderStates, workingStates } from '#markets/order-states.ts';
import { tellEngine } from '../engine/inbox.ts';
import { marketTitleOf } from '../market-data/market-title.ts';
import { marketId } from '../market-data/market-view.ts';
import { canOnDesk } from '../permissions.ts';
import { termsSchema, tradeFields } from './terms.ts';

const orderSchema = termsSchema
  .extend({
    id,
    proposalId: id,
    basketId: id.nullable(),
    marketTitle: z.string(),
    status: z.enum(orderStates),
    statusReason: z.string().nullable(),
    filled: size,
    provisional: size.describe('Matched, but not yet final at the venue.'),
    strategy: z.string().nullable(),
    venueOrderId: z.string().nullable(),
    needsPerson: z.boolean().describe('It is unknown, and the venue cannot say.'),
    author: actorRefSchema,
    at: time,
  })
  .meta({ id: 'Order' });

export const fillSchema = z.object({
  id,
  orderId: id.nullable().describe('Null for a trade made by hand at the venue.'),
  status: z.enum(['provisional', 'confirmed', 'voided']).describe('Only a confirmed fill is in the ledger.'),
  ...tradeFields,
  fee: cash,
  liquidity: z.enum(['taker', 'maker']),
  at: time,
});

const title = marketTitleOf('orders');

function readOrder(
  { db, companyId }: InCompany,
  order: { id: string },
): Promise<z.output<typeof orderSchema>> {
  return db
    .selectFrom('orders')
    .selectAll()
    .select(title)
    .where((row) => row.and({ companyId, id: order.id }))
    .executeTakeFirstOrThrow(notFound('order'));
}

export function requireOwnOrPerson(actor: Caller, { author }: { author: ActorRef }): void {
  if (actor.kind === 'agent' && actor.id !== author.id)
    throw new Refusal('forbidden', 'An agent may take back only its own orders.');
}

export const listOrders = defineQuery({
  name: 'orders.list',
  summary: 'List orders',
  route: 'GET /orders',
  access: can.read,
  input: z.strictObject({
    ...paging,
    market: marketId.optional(),
    basketId: id.optional(),
    status: z
      .enum([...orderStates, 'working'])
      .optional()
      .describe('`working` is every state in which more may fill.'),
  }),
  output: pageOf(orderSchema),
  handler: ({ db, companyId }, { market, basketId, status, ...page }) =>
    readPage(
      db
        .selectFrom('orders')
        .selectAll()
        .select(title)
        .where((row) => row.and({ companyId, market, basketId }))
        .$if(status !== undefined, (all) =>
          all.where('status', 'in', status === 'working' ? workingStates : [status!]),
        ),
      page,
    ),
});

export const getOrder = defineQuery({
  name: 'orders.get',
  summary: 'Read one order',
  route: 'GET /orders/:id',
  access: can.read,
  input: z.strictObject({ id }),
  output: orderSchema,
  handler: readOrder,
});

export const cancelOrder = defineCommand({
  name: 'orders.cancel',
  summary: 'Ask for a working order to be cancelled. It may still fill until the venue agrees',
  route: 'POST /orders/:id/cancel',
  access: canOnDesk.trade,
  subject: 'order',
  input: z.strictObject({ id, reason: text(2_000).default('') }),
  output: orderSchema,
  async handler(change, input) {
    const order = await readOrder(change, input);
    requireOwnOrPerson(change.actor, order);
    if (!isWorking(order.status)) throw new Refusal('conflict', `The order is already ${order.status}.`);
    await tellEngine(change, {
      kind: 'cancel',
      orderId: order.id,
      reason: `${change.actor.name} cancelled it. ${input.reason}`.trim(),
    });
    return order;
  },
});

export const declareOrderAbsent = defineCommand({
  name: 'orders.declareAbsent',
  summary:
    'Say that an unknown order is not at its venue, which frees its capital. A fill that still comes is booked',
  route: 'POST /orders/:id/absent',
  access: { ...canOnDesk.trade, agents: 'never' },
  subject: 'order',
  input: z.strictObject({ id, reason: requiredText(2_000) }),
  output: orderSchema,
  async handler(change, input) {
    const order = await readOrder(change, input);
    if (order.status !== 'unknown')
      throw new Refusal('conflict', `The order is ${order.status}, not unknown.`);
    const { sendBy } = await change.db
      .selectFrom('orders')
      .select('sendBy')
      .where('id', '=', order.id)
      .executeTakeFirstOrThrow();
    if (Date.now() <= sendBy.getTime())
      throw new Refusal('conflict', 'The order may still be on its way. Look again in a few seconds.');
    await tellEngine(change, {
      kind: 'absent',
      orderId: order.id,
      reason: `${change.actor.name} found it absent: ${input.reason}`,
    });
    return order;
  },
});

export const listFills = defineQuery({
  name: 'fills.list',
  summary: 'List fills',
  route: 'GET /fills',
  access: can.read,
  input: z.strictObject({ ...paging, market: marketId.optional(), orderId: id.optional() }),
  output: pageOf(fillSchema.extend({ marketTitle: z.string() }).meta({ id: 'Fill' })),
  handler: ({ db, companyId }, { market, orderId, ...page }) =>
    readPage(
      db
        .selectFrom('fills')
        .selectAll()
        .select(marketTitleOf('fills'))
        .where((row) => row.and({ companyId, market, orderId })),
      page,
    ),
});
