import { sql } from 'kysely';
import type { Cash } from '#base/money/index.ts';

export const monthStart = sql<Date>`date_trunc('month', now(), 'UTC')`;
const thisMonth = sql`costs.created_at >= ${monthStart}`;

// Spend is summed from the booked costs each time, so there is no counter to drift or to reset.

export const agentSpend = sql<Cash>`(
  select coalesce(sum(amount), 0)::bigint from costs where costs.agent_id = agents.id and ${thisMonth}
)`.as('spent');

export const companySpend = sql<Cash>`(
  select coalesce(sum(amount), 0)::bigint from costs where costs.company_id = companies.id and ${thisMonth}
)`.as('spent');
