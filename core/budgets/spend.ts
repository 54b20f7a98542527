import { sql, type RawBuilder } from 'kysely';
import type { Cash } from '#base/money/index.ts';

export const monthStart = sql<Date>`date_trunc('month', now(), 'UTC')`;

// Spend is summed from the booked costs each time, so there is no counter to drift or to reset.

function monthly(column: 'amount' | 'tokens', payer: string, id: string): RawBuilder<number> {
  return sql`(
    select coalesce(sum(${sql.ref(column)}), 0)::bigint from costs
    where ${sql.ref(`costs.${payer}`)} = ${sql.ref(id)} and costs.created_at >= ${monthStart}
  )`;
}

const ofAgent = (column: 'amount' | 'tokens'): RawBuilder<number> =>
  sql`(${monthly(column, 'agent_id', 'agents.id')} + ${monthly(column, 'sponsor_id', 'agents.id')})`;

/** With that of the candidates that it sponsors. */
export const agentSpend = sql<Cash>`${ofAgent('amount')}`.as('spent');
export const agentTokens = ofAgent('tokens').as('tokens');

export const companySpend = sql<Cash>`${monthly('amount', 'company_id', 'companies.id')}`.as('spent');
export const companyTokens = monthly('tokens', 'company_id', 'companies.id').as('tokens');
