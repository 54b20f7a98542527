import { sql } from 'kysely';
import { parseDecimal, type Cash, type Price } from '#base/money/index.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import type { Approval } from '#core/approvals/approval.ts';
import type { Depth } from '#markets/book.ts';
import type { FeeSchedule } from '#markets/fees.ts';
import { mirrorPrice } from '#markets/order.ts';
import { depthSchema } from '../market-data/market-view.ts';
import type { TermsRow } from '../schema/tables.ts';
import { executionsOn, hypotheticalProfit, profitAt } from './hypothetical.ts';

export const DECISIONS_MAX = 5_000;

type Leg = Omit<TermsRow, 'expiresAt'>;
type Filled = Pick<Leg, 'market' | 'outcome' | 'side' | 'price' | 'size'> & { fee: Cash };
type Results = ReadonlyMap<string, { payout: Price; fees: FeeSchedule }>;

interface Stored extends Pick<Approval, 'id' | 'summary' | 'reason' | 'decidedBy' | 'createdAt'> {
  readonly status: 'approved' | 'rejected' | 'expired';
  readonly strategy: string | null;
  readonly worstLoss: string;
  readonly legs: Leg[];
  readonly depths: unknown[];
  readonly fills: Filled[];
}

export interface Decision extends Omit<Stored, 'worstLoss' | 'legs' | 'depths' | 'fills'> {
  readonly worstLoss: Cash;
  /** The same trade was refused the last time too, so counting it would count one veto twice. */
  readonly isRepeat: boolean;
  /** Real for an approved request, and hypothetical for any other. Null until its markets have settled. */
  readonly profit: Cash | null;
}

/** An order is read as a basket of one leg. Oldest first. */
async function readStored({ db, companyId }: InCompany): Promise<Stored[]> {
  const { rows } = await sql<Stored>`
    select asked.id, summary, asked.status, asked.reason, decided_by, asked.created_at,
      coalesce(p.strategy, b.strategy) as strategy,
      coalesce(p.verdicts, b.verdicts) -> 0 ->> 'worstLoss' as worst_loss,
      coalesce(b.verdicts -> 0 -> 'depths', jsonb_build_array(p.verdicts -> 0 -> 'depth')) as depths,
      case when b.id is null
        then jsonb_build_array(jsonb_build_object(
          'market', p.market, 'outcome', p.outcome, 'side', p.side, 'price', p.price, 'size', p.size, 'type', p.type))
        else (select jsonb_agg(leg || jsonb_build_object('side', 'buy', 'size', b.size_asked, 'type', 'ioc') order by place)
          from jsonb_array_elements(b.legs) with ordinality as legs (leg, place))
      end as legs,
      array(select to_json(fills) from fills where status = 'confirmed'
        and order_id = any(p.order_id || array(select id from orders where basket_id = b.id))) as fills
    from approvals asked
    left join proposals p on p.approval_id = asked.id
    left join baskets b on b.approval_id = asked.id
    where asked.company_id = ${companyId} and kind in ('order', 'basket') and asked.status in ('approved', 'rejected', 'expired')
    order by asked.id desc limit ${DECISIONS_MAX}`.execute(db);
  return rows.toReversed();
}

async function readResults({ db, companyId }: InCompany, marketIds: string[]): Promise<Results> {
  const settled = await db
    .selectFrom('markets')
    .select(['id', 'payout', sql<FeeSchedule>`terms -> 'fees'`.as('fees')])
    .where('companyId', '=', companyId)
    .where((row) => row('id', '=', row.fn.any(row.val(marketIds))))
    .execute();
  return new Map(
    settled.flatMap(({ id, payout, fees }) => (payout === null ? [] : [[id, { payout, fees }]])),
  );
}

/** A basket goes only as far as its thinnest leg. */
function asIfPlaced(legs: readonly Leg[], depths: readonly Depth[], results: Results): Cash {
  const offered = legs.map((leg, index) =>
    executionsOn(depths[index]!, leg).reduce((sum, { size }) => sum + size, 0),
  );
  const size = Math.min(...offered);
  return legs.reduce((sum, leg, index) => {
    const { payout, fees } = results.get(leg.market)!;
    return (
      sum +
      hypotheticalProfit(
        executionsOn(depths[index]!, { ...leg, size }),
        mirrorPrice(leg.outcome, payout),
        fees,
      )
    );
  }, 0);
}

function profitOf({ status, legs, depths, fills }: Stored, results: Results): Cash | null {
  if (!legs.every(({ market }) => results.has(market))) return null;
  if (status !== 'approved')
    return asIfPlaced(
      legs,
      depths.map((depth) => depthSchema.parse(depth)),
      results,
    );
  return fills.reduce(
    (sum, fill) =>
      sum + profitAt(mirrorPrice(fill.outcome, results.get(fill.market)!.payout), fill, fill.fee),
    0,
  );
}

/** The orders and baskets that people decided or let expire, each followed to its settlement. Oldest first. */
export async function readDecisions(company: InCompany): Promise<Decision[]> {
  const stored = await readStored(company);
  const results = await readResults(company, [
    ...new Set(stored.flatMap(({ legs }) => legs.map(({ market }) => market))),
  ]);
  const refused = new Set<string>();
  return stored.map((each) => {
    const trade = JSON.stringify([
      each.strategy,
      each.legs.map(({ market, outcome, side }) => [market, outcome, side]),
    ]);
    const isRepeat = each.status !== 'approved' && refused.has(trade);
    if (each.status === 'approved') refused.delete(trade);
    else refused.add(trade);
    return { ...each, worstLoss: parseDecimal(each.worstLoss), isRepeat, profit: profitOf(each, results) };
  });
}
