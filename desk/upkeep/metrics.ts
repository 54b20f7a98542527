import { sql } from 'kysely';
import type { Gauge, Tally } from '#core/instance/metrics.ts';

export const denialCount: Tally = {
  kind: 'counter',
  name: 'vigil_denials_total',
  help: 'Reasons for which the gate has denied a proposal.',
  labelNames: ['company', 'code'],
};

export const verdictSeconds: Tally = {
  kind: 'histogram',
  name: 'vigil_verdict_seconds',
  help: 'From a proposal being stored to its verdict being committed.',
  labelNames: [],
};

export const orderSeconds: Tally = {
  kind: 'histogram',
  name: 'vigil_order_latency_seconds',
  help: "From sending a live order to the venue's reply.",
  labelNames: ['venue'],
};

export const deskGauges: Gauge[] = [
  {
    kind: 'gauge',
    name: 'vigil_feed_age_seconds',
    help: "The age of a desk's newest price from a venue. A replay's is on its own clock.",
    labelNames: ['company', 'venue'],
    async read({ db }) {
      const { rows } = await sql<{ company: string; venue: string; value: number }>`
        select company_id as company, split_part(id, ':', 1) as venue,
          greatest(0, extract(epoch from case mode when 'replay' then clock else now() end - max(updated_at)))::float8 as value
        from markets join desks using (company_id) where status <> 'settled' group by company, venue, mode, clock`.execute(
        db,
      );
      return rows.map(({ value, ...labels }) => ({ labels, value }));
    },
  },
  {
    kind: 'gauge',
    name: 'vigil_desk_up',
    help: '1 while a worker holds the desk.',
    labelNames: ['company', 'state'],
    async read({ db }) {
      const desks = await db
        .selectFrom('desks')
        .select(['companyId', 'state', sql<boolean>`lease_until > now()`.as('isHeld')])
        .execute();
      return desks.map(({ companyId, state, isHeld }) => ({
        labels: { company: companyId, state },
        value: Number(isHeld),
      }));
    },
  },
];
