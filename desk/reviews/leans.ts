import { sql } from 'kysely';
import { ONE } from '#base/money/index.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import type { Agent } from '#core/agents/agent.ts';
import { brierScore } from '#strategies/scoring/scores.ts';

/** A settled forecast as its author gave it, beside the market's prices. All are for YES, from 0 to 1. */
export interface Lean {
  readonly strategy: string;
  readonly market: string;
  readonly event: string;
  readonly probability: number;
  readonly mid: number;
  readonly closingMid: number | null;
  readonly payout: number;
}

export const brierGainOf = ({
  probability,
  mid,
  payout,
}: Pick<Lean, 'probability' | 'mid' | 'payout'>): number =>
  brierScore(mid, payout) - brierScore(probability, payout);

/** Events at two venues are one when a pair links them, directly or through others. */
async function linkedEvents({ db, companyId }: InCompany): Promise<(event: string) => string> {
  const { rows } = await sql<{ one: string; other: string }>`
    select distinct k.terms ->> 'eventId' as one, p.terms ->> 'eventId' as other
    from pairs
      join markets k on (k.company_id, k.id) = (pairs.company_id, kalshi)
      join markets p on (p.company_id, p.id) = (pairs.company_id, polymarket)
    where pairs.company_id = ${companyId} and pairs.status <> 'rejected'
    order by one, other
  `.execute(db);
  const parents = new Map<string, string>();
  const rootOf = (event: string): string => {
    let root = event;
    while (parents.has(root)) root = parents.get(root)!;
    return root;
  };
  for (const { one, other } of rows)
    if (rootOf(one) !== rootOf(other)) parents.set(rootOf(other), rootOf(one));
  return rootOf;
}

/**
 * The first time that an agent left the price in each market, in the events whose every such market has settled.
 * How many later forecasts there are depends on how the market went, so a mean over them would be biased.
 * A built-in agent answers for the versions that it runs of the strategies with capital, and any other for its own.
 */
export async function readLeans(company: InCompany, agent: Agent, since = new Date(0)): Promise<Lean[]> {
  const { db, companyId } = company;
  const isBuiltIn = agent.runtime.kind === 'builtin';
  const isInPost = agent.standing === 'staff' && agent.status !== 'fired';
  const answersFor = !isBuiltIn
    ? sql`s.kind = 'external'`
    : isInPost
      ? sql`f.version = s.version and desks.strategies @> jsonb_build_array(jsonb_build_object('name', s.name))`
      : sql`true`;
  const item = isBuiltIn ? sql`strategy, market` : sql`market`;
  const { rows } = await sql<Omit<Lean, 'payout'> & { payout: number | null }>`
    select strategy, market, terms ->> 'eventId' as event, raw_probability as probability,
      mid::float8 / ${ONE} as mid, payout::float8 / ${ONE} as payout, (
        select close::float8 / ${ONE} from candles
        where (company_id, market_id) = (m.company_id, m.id) order by start_ms desc limit 1
      ) as closing_mid
    from (
      select distinct on (${item}) strategy, market, raw_probability, mid
      from forecasts f
        join strategies s on (s.company_id, s.name) = (f.company_id, f.strategy)
        join desks on desks.company_id = f.company_id
      where f.company_id = ${companyId} and author ->> 'id' = ${agent.id} and f.created_at >= ${since}
        and abs(raw_probability * ${ONE} - mid) >= 1 and ${answersFor}
      order by ${item}, f.id
    ) as firsts join markets m on (m.company_id, m.id) = (${companyId}, market)
  `.execute(db);
  if (rows.length === 0) return [];

  const rootOf = await linkedEvents(company);
  const leans = rows.map((row) => ({ ...row, event: rootOf(row.event) }));
  const open = new Set(leans.filter(({ payout }) => payout === null).map(({ event }) => event));
  return leans.filter((lean): lean is Lean => !open.has(lean.event));
}
