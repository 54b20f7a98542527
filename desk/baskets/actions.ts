import { sql } from 'kysely';
import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineCommand, defineQuery } from '#core/actions/action.ts';
import { id, requiredText } from '#core/actions/fields.ts';
import { mapPage, pageOf, paging, readPage } from '#core/actions/paging.ts';
import { can } from '#core/actions/permissions.ts';
import { voidApprovals } from '#core/approvals/requests.ts';
import { tellEngine } from '../engine/inbox.ts';
import { marketId } from '../market-data/market-view.ts';
import { requireOwnOrPerson } from '../orders/actions.ts';
import { canOnDesk } from '../permissions.ts';
import { basketApproval } from './approval.ts';
import { basketOf, basketSchema, basketStatus, basketTitles, readBasket } from './basket.ts';

export const listBaskets = defineQuery({
  name: 'baskets.list',
  summary: 'List baskets with their verdicts and how far each leg has got',
  route: 'GET /baskets',
  access: can.read,
  input: z.strictObject({ ...paging, market: marketId.optional(), status: basketStatus.optional() }),
  output: pageOf(basketSchema),
  async handler({ db, companyId }, { market, status, ...page }) {
    const query = db
      .selectFrom('baskets')
      .selectAll()
      .select(basketTitles)
      .where((row) => row.and({ companyId, status }))
      .$if(market !== undefined, (all) => all.where(sql<boolean>`legs @> ${JSON.stringify([{ market }])}`));
    return mapPage(await readPage(query, page), basketOf);
  },
});

export const getBasket = defineQuery({
  name: 'baskets.get',
  summary: 'Read one basket',
  route: 'GET /baskets/:id',
  access: can.read,
  input: z.strictObject({ id }),
  output: basketSchema,
  handler: readBasket,
});

export const withdrawBasket = defineCommand({
  name: 'baskets.withdraw',
  summary: 'Take back a basket that is waiting for approval',
  route: 'POST /baskets/:id/withdraw',
  access: canOnDesk.trade,
  subject: 'basket',
  input: z.strictObject({ id, reason: requiredText(2_000) }),
  output: z.object({ id }),
  async handler(change, input) {
    const basket = await readBasket(change, input);
    requireOwnOrPerson(change.actor, basket);
    const message = `${change.actor.name} withdrew it: ${input.reason}`;
    if ((await voidApprovals(change, basketApproval.name, [basket.id], message)) === 0)
      throw new Refusal('conflict', 'The basket is not waiting for approval.');
    await tellEngine(change, {
      kind: 'basket-dropped',
      basketId: basket.id,
      denial: { code: 'WITHDRAWN', message },
    });
    return basket;
  },
});
