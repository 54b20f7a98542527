import { z } from 'zod';
import { codeOf, Refusal } from '#base/errors.ts';
import { newId } from '#base/ids.ts';
import { defineCommand, defineQuery } from '#core/actions/action.ts';
import { refOf } from '#core/actions/actor.ts';
import type { Change } from '#core/actions/change.ts';
import { id, requiredText, text } from '#core/actions/fields.ts';
import { notFound, type InCompany } from '#core/actions/lookup.ts';
import { pageOf, paging, readPage } from '#core/actions/paging.ts';
import { can } from '#core/actions/permissions.ts';
import { invalidField } from '#core/actions/validate.ts';
import { wake } from '#core/wakes/wake.ts';
import { venueNames, venues } from '#markets/venues.ts';
import { marketId } from '../market-data/market-view.ts';
import { pairSchema, viewPairs, wordingOf, type Pair, type PairRow } from './pair-view.ts';
import { canOnPairs } from './permissions.ts';
import { pairStatuses } from './table.ts';

const viewPair = async (where: InCompany, row: PairRow): Promise<Pair> => (await viewPairs(where, [row]))[0]!;

function readRow({ db, companyId }: InCompany, pairId: string, { lock = false } = {}): Promise<PairRow> {
  return db
    .selectFrom('pairs')
    .selectAll()
    .where((row) => row.and({ companyId, id: pairId }))
    .$if(lock, (query) => query.forNoKeyUpdate())
    .executeTakeFirstOrThrow(notFound('pair'));
}

export const listPairs = defineQuery({
  name: 'pairs.list',
  summary: 'List the pairs of a Kalshi and a Polymarket market, with what differs between them',
  route: 'GET /pairs',
  access: can.read,
  input: z.strictObject({ ...paging, status: z.enum(pairStatuses).optional(), market: marketId.optional() }),
  output: pageOf(pairSchema),
  async handler(context, { status, market, ...page }) {
    const { db, companyId } = context;
    const query = db
      .selectFrom('pairs')
      .selectAll()
      .where((row) => row.and({ companyId, status }))
      .$if(market !== undefined, (all) => all.where((row) => row.or({ kalshi: market, polymarket: market })));
    const { items, nextCursor } = await readPage(query, page);
    return { items: await viewPairs(context, items), nextCursor };
  },
});

export const getPair = defineQuery({
  name: 'pairs.get',
  summary: 'Read one pair',
  route: 'GET /pairs/:id',
  access: can.read,
  input: z.strictObject({ id }),
  output: pairSchema,
  handler: async (context, pair) => viewPair(context, await readRow(context, pair.id)),
});

export const namePair = defineCommand({
  name: 'pairs.name',
  summary: 'Propose two markets as a pair. If they are one already, that pair is given as it stands',
  route: 'POST /pairs',
  creates: true,
  access: canOnPairs.name,
  subject: 'pair',
  input: z.strictObject({ kalshi: marketId, polymarket: marketId }),
  output: pairSchema,
  async handler(change, named) {
    const { db, companyId } = change;
    for (const venue of venues) {
      const market = await db
        .selectFrom('markets')
        .select('terms')
        .where((row) => row.and({ companyId, id: named[venue] }))
        .executeTakeFirstOrThrow(() => invalidField(venue, 'this desk has no such market'));
      if (market.terms.venue !== venue) throw invalidField(venue, `must be a market at ${venueNames[venue]}`);
    }
    const row = await db
      .insertInto('pairs')
      .values({ id: newId(), companyId, ...named, source: 'person' })
      .onConflict((key) => key.columns(['companyId', 'kalshi', 'polymarket']).doUpdateSet(named))
      .returningAll()
      .executeTakeFirstOrThrow();
    return viewPair(change, row);
  },
});

type Decision = Pick<PairRow, 'status' | 'note'> & { inverted?: boolean; confirmedWording?: string };

async function decide(change: Change, pairId: string, decision: Decision): Promise<Pair> {
  const row = await change.db
    .updateTable('pairs')
    .set({ ...decision, decidedBy: JSON.stringify(refOf(change.actor)), decidedAt: new Date() })
    .where('id', '=', pairId)
    .returningAll()
    .executeTakeFirstOrThrow()
    .catch((error: unknown) => {
      throw codeOf(error) === '23505'
        ? new Refusal(
            'conflict',
            'One of these markets already has a confirmed twin. Reject that pair first.',
          )
        : error;
    });
  return viewPair(change, row);
}

export const confirmPair = defineCommand({
  name: 'pairs.confirm',
  summary: 'Say that two markets pay on the same outcome, so that strategies may trade one against the other',
  route: 'POST /pairs/:id/confirm',
  access: canOnPairs.decide,
  subject: 'pair',
  input: z.strictObject({
    id,
    inverted: z.boolean().describe("One's YES is the other's NO."),
    wordingHash: requiredText(64).describe(
      "The pair's, as it was read. Gets 409 if a title or the rules have changed since.",
    ),
    note: text(2_000).default('').describe('Needed to confirm against the matcher.'),
  }),
  output: pairSchema,
  async handler(change, { inverted, wordingHash, note, ...named }) {
    const pair = await viewPair(change, await readRow(change, named.id, { lock: true }));
    if (pair.wordingHash !== wordingHash)
      throw new Refusal(
        'conflict',
        'A title or the rules have changed since this pair was read. Read them again.',
      );
    if (venues.some((venue) => pair[venue].status === 'settled'))
      throw new Refusal('conflict', 'One of these markets has settled.');
    if (note.trim() === '' && pair.verdict === 'different')
      throw invalidField('note', 'must say why these are the same, since the matcher finds them different');
    if (note.trim() === '' && pair.inverted === !inverted)
      throw invalidField('note', 'must say why the direction is not the one that was proposed');

    const confirmedWording = JSON.stringify(wordingOf(pair));
    const markets = venues.map((venue) => pair[venue].id);
    await wake(
      change,
      { role: 'quant' },
      markets.map((market) => ({ reason: 'pair-confirmed', cause: `market:${market}` })),
    );
    return decide(change, pair.id, { status: 'confirmed', inverted, note, confirmedWording });
  },
});

export const rejectPair = defineCommand({
  name: 'pairs.reject',
  summary: 'Say that two markets are no pair, or take back a confirmation. The pair is not proposed again',
  route: 'POST /pairs/:id/reject',
  access: canOnPairs.decide,
  subject: 'pair',
  input: z.strictObject({ id, note: text(2_000).default('') }),
  output: pairSchema,
  async handler(change, { note, ...named }) {
    const row = await readRow(change, named.id, { lock: true });
    return decide(change, row.id, { status: 'rejected', note });
  },
});
