import type { Selectable } from 'kysely';
import { z } from 'zod';
import { sha256Hex } from '#base/crypto/hash.ts';
import type { Tables } from '#base/database/database.ts';
import { actorRefSchema } from '#core/actions/actor.ts';
import { id, price, time } from '#core/actions/fields.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import { marketStatuses } from '#markets/market.ts';
import { judgePair, verdicts, type Judgement } from '#strategies/pairs/judge.ts';
import { doubt, findingKinds } from '#strategies/pairs/side.ts';
import { viewOf, type MarketDetail } from '../market-data/market-view.ts';
import { pairSources, pairStatuses, type PairWording } from './table.ts';

export type PairRow = Selectable<Tables['pairs']>;

const wordingSchema = z.object({ title: z.string(), rules: z.string() });

const sideSchema = wordingSchema.extend({
  id: z.string(),
  status: z.enum(marketStatuses),
  bid: price.optional(),
  ask: price.optional(),
  closeAt: time.optional(),
  confirmedAs: wordingSchema
    .nullable()
    .describe('What it said when the pair was confirmed, if that has changed.'),
});

export const pairSchema = z
  .object({
    id,
    status: z.enum(pairStatuses),
    source: z.enum(pairSources),
    kalshi: sideSchema,
    polymarket: sideSchema,
    inverted: z
      .boolean()
      .nullable()
      .describe("One's YES is the other's NO. Only a suggestion until it is confirmed."),
    verdict: z.enum(verdicts).describe("The matcher's, on what the markets say now."),
    findings: z.array(z.object({ kind: z.enum(findingKinds), text: z.string() })).readonly(),
    wordingHash: z
      .string()
      .describe("Stands for both sides' titles and rules, and is sent back to confirm them."),
    decidedBy: actorRefSchema.nullable(),
    decidedAt: time.nullable(),
    note: z.string(),
    createdAt: time,
  })
  .meta({ id: 'Pair' });

export type Pair = z.output<typeof pairSchema>;

export const wordingOf = ({ kalshi, polymarket }: Pick<Pair, 'kalshi' | 'polymarket'>): PairWording => ({
  kalshi: { title: kalshi.title, rules: kalshi.rules },
  polymarket: { title: polymarket.title, rules: polymarket.rules },
});

function sideOf(market: MarketDetail, confirmed: PairWording['kalshi'] | undefined): Pair['kalshi'] {
  const { id: marketId, title, rules = '', status, bid, ask, closeAt } = market;
  const hasChanged = confirmed !== undefined && (confirmed.title !== title || confirmed.rules !== rules);
  return {
    id: marketId,
    title,
    rules,
    status,
    bid,
    ask,
    closeAt,
    confirmedAs: hasChanged ? confirmed : null,
  };
}

/** A recording or a person may have the pair the other way round, and then it must not read as the same. */
function againstDirection(judgement: Judgement, stated: boolean | null): Judgement {
  if (stated === null || judgement.inverted !== !stated) return judgement;
  const findings = [
    doubt(`The matcher reads this pair as ${stated ? 'aligned' : 'inverted'}, which is the other way round.`),
    ...judgement.findings,
  ];
  return { ...judgement, verdict: 'unsure', findings };
}

export async function viewPairs({ db, companyId }: InCompany, rows: readonly PairRow[]): Promise<Pair[]> {
  if (rows.length === 0) return [];
  const stored = await db
    .selectFrom('markets')
    .selectAll()
    .where('companyId', '=', companyId)
    .where(
      'id',
      'in',
      rows.flatMap(({ kalshi, polymarket }) => [kalshi, polymarket]),
    )
    .execute();
  const markets = new Map(stored.map((market) => [market.id, market]));

  return rows.map((row) => {
    const [first, second] = [markets.get(row.kalshi)!, markets.get(row.polymarket)!];
    const { verdict, inverted, findings } = againstDirection(
      judgePair(first.terms, second.terms),
      row.inverted,
    );
    const sides = {
      kalshi: sideOf(viewOf(first), row.confirmedWording?.kalshi),
      polymarket: sideOf(viewOf(second), row.confirmedWording?.polymarket),
    };
    const wordingHash = sha256Hex(JSON.stringify(wordingOf(sides)));
    return { ...row, ...sides, inverted: row.inverted ?? inverted ?? null, verdict, findings, wordingHash };
  });
}
