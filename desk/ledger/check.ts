import { sql } from 'kysely';
import type { InCompany } from '#core/actions/lookup.ts';

const PROBLEMS_MAX = 20;

/** Recounts the ledger from its postings, in one statement, and says where the stored figures disagree. */
export async function checkLedger({ db, companyId }: InCompany): Promise<string[]> {
  const { rows } = await sql<{ problem: string }>`
    with
      posted as (select account, sum(amount) as amount from postings where company_id = ${companyId} group by account),
      kept as (select account, amount from balances where company_id = ${companyId}),
      held as (
        select 'position:' || market_id || ':' || outcome as account, cost as amount
        from positions where company_id = ${companyId}
        union all
        select 'bet:' || id, stake from bets where company_id = ${companyId} and status = 'open'
        union all
        select 'sportsbooks', sum(coalesce(payout, 0) - stake) from bets where company_id = ${companyId} and bookings > 0
      )
    select 'Journal entry ' || entry_id || ' does not balance.' as problem
      from postings where company_id = ${companyId} group by entry_id having sum(amount) <> 0
    union all
    select 'The balance of ' || account || ' differs from its postings.'
      from posted full join kept using (account) where coalesce(posted.amount, 0) <> coalesce(kept.amount, 0)
    union all
    select 'The cost of ' || account || ' differs from its postings.'
      from (select * from posted where account ~ '^(position:|bet:|sportsbooks$)') as booked full join held using (account)
      where coalesce(booked.amount, 0) <> coalesce(held.amount, 0)
    union all
    select 'Order ' || orders.id || ' differs from its fills.'
      from orders left join fills on fills.order_id = orders.id and fills.status = 'confirmed'
      where orders.company_id = ${companyId}
      group by orders.id having orders.filled <> coalesce(sum(fills.size), 0)
    limit ${PROBLEMS_MAX}
  `.execute(db);
  return rows.map(({ problem }) => problem);
}
