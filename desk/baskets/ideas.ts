import type { Selectable } from 'kysely';
import { z } from 'zod';
import type { Tables } from '#base/database/database.ts';
import type { Price } from '#base/money/index.ts';
import { defineCommand, defineQuery } from '#core/actions/action.ts';
import { cash, clientId, id, name, requiredText, time } from '#core/actions/fields.ts';
import { notFound, type InCompany } from '#core/actions/lookup.ts';
import { mapPage, pageOf, paging, readPage } from '#core/actions/paging.ts';
import { can } from '#core/actions/permissions.ts';
import { invalidField } from '#core/actions/validate.ts';
import { wake } from '#core/wakes/wake.ts';
import { costOf, levelsFacing } from '#strategies/trading/edge.ts';
import { authoredBy, authoredFields } from '../authorship.ts';
import { marketId, stampFor } from '../market-data/market-view.ts';
import { canOnDesk } from '../permissions.ts';
import { strategyName } from '../strategies/manifest.ts';
import { standingOf } from '../strategies/standing.ts';
import { checkLegs, legInputs, legSchema, legTitlesOf, titled } from './legs.ts';
import type { StoredLeg } from './tables.ts';

const ideaSchema = z
  .object({
    ...authoredFields,
    market: z.string().describe('The one that the strategy was pricing.'),
    strategy: z.string(),
    version: z.string(),
    legs: z.array(legSchema.extend({ marketTitle: z.string() })),
    payout: cash,
    cost: cash
      .nullable()
      .describe('Of one contract of every leg, at the best offers of that moment, with fees.'),
    reason: z.string(),
    shadow: z.boolean().describe('Its strategy had no capital, so it is never traded.'),
    at: time,
  })
  .meta({ id: 'BasketIdea' });

export type BasketIdea = z.output<typeof ideaSchema>;

const titles = legTitlesOf('basketIdeas');

function ideaOf(row: Selectable<Tables['basketIdeas']> & { titles: (string | null)[] }): BasketIdea {
  return { ...row, legs: titled(row.legs, row.titles) };
}

/** Null when a leg has no offer. */
async function costNow({ db, companyId }: InCompany, legs: readonly StoredLeg[]): Promise<Price | null> {
  const marketIds = legs.map(({ market }) => market);
  const markets = await db
    .selectFrom('markets')
    .select(['id', 'terms', 'depth'])
    .where('companyId', '=', companyId)
    .where('id', 'in', marketIds)
    .execute();
  const costs = legs.map(({ market, outcome }, index) => {
    const found = markets.find((each) => each.id === market);
    if (!found) throw invalidField(`legs.${index}.market`, 'this desk has no such market');
    const [offer] = levelsFacing({ outcome, side: 'buy' }, found.depth);
    return offer && costOf(found.terms.fees, offer[0], 'taker');
  });
  return costs.every((cost) => cost !== undefined) ? costs.reduce((sum, cost) => sum + cost, 0) : null;
}

export const postBasketIdea = defineCommand({
  name: 'baskets.postIdea',
  summary: 'State that some purchases pay together, and wake the Trader if the strategy has capital',
  route: 'POST /basket-ideas',
  creates: true,
  access: canOnDesk.forecast,
  subject: 'basket-idea',
  input: z.strictObject({
    market: marketId,
    strategy: strategyName,
    version: name.default('1'),
    ...legInputs,
    reason: requiredText(2_000),
    clientId: clientId.optional(),
  }),
  output: ideaSchema,
  async handler(change, { clientId: _clientId, ...idea }) {
    checkLegs(idea);
    const { at } = await stampFor(change, idea.market);
    const cost = await costNow(change, idea.legs);
    const { shadow } = await standingOf(change, idea.strategy, idea.version);
    const row = await change.db
      .insertInto('basketIdeas')
      .values({ ...authoredBy(change), ...idea, legs: JSON.stringify(idea.legs), at, cost, shadow })
      .returningAll()
      .returning(titles)
      .executeTakeFirstOrThrow();
    change.touch('basket');
    if (!shadow)
      await wake(change, { role: 'trader' }, [{ reason: 'basket-idea', cause: `basket-idea:${row.id}` }]);
    return ideaOf(row);
  },
});

export const listBasketIdeas = defineQuery({
  name: 'baskets.listIdeas',
  summary: 'List the baskets that strategies have found, traded or not',
  route: 'GET /basket-ideas',
  access: can.read,
  input: z.strictObject({ ...paging, strategy: name.optional() }),
  output: pageOf(ideaSchema),
  async handler({ db, companyId }, { strategy, ...page }) {
    const query = db
      .selectFrom('basketIdeas')
      .selectAll()
      .select(titles)
      .where((row) => row.and({ companyId, strategy }));
    return mapPage(await readPage(query, page), ideaOf);
  },
});

export const getBasketIdea = defineQuery({
  name: 'baskets.getIdea',
  summary: 'Read one basket idea',
  route: 'GET /basket-ideas/:id',
  access: can.read,
  input: z.strictObject({ id }),
  output: ideaSchema,
  async handler({ db, companyId }, idea) {
    const row = await db
      .selectFrom('basketIdeas')
      .selectAll()
      .select(titles)
      .where((each) => each.and({ companyId, id: idea.id }))
      .executeTakeFirstOrThrow(notFound('basket idea'));
    return ideaOf(row);
  },
});
