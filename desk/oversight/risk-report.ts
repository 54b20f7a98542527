import { sql } from 'kysely';
import { z } from 'zod';
import { describeCash, type Cash } from '#base/money/index.ts';
import { defineQuery } from '#core/actions/action.ts';
import { cash, time } from '#core/actions/fields.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import { can } from '#core/actions/permissions.ts';
import { venueNames, venues } from '#markets/venues.ts';
import { ALERT_AT_SHARE, limitInCash, type Limits } from '#risk/index.ts';
import { readDesk, type StoredDesk } from '../desks/desk.ts';
import { readPortfolio, type Portfolio } from '../ledger/portfolio.ts';
import { readVenues, type StoredVenue } from '../venues/venue.ts';

const DAY_MS = 86_400_000;

const useSchema = z.object({
  limit: z.string().describe('Its name among the limits.'),
  label: z.string(),
  strategy: z.string().optional().describe('For the limit on a strategy, which its own capital can lower.'),
  used: cash,
  max: cash,
});
type Use = z.output<typeof useSchema>;

const reportSchema = z
  .object({
    clock: time.nullable(),
    exposure: cash,
    venues: z.array(z.object({ venue: z.enum(venues), exposure: cash, freeCash: cash })),
    limits: z
      .array(useSchema)
      .describe(
        'The use of each limit, with the largest few markets, events and categories, and every strategy.',
      ),
    worstOutcome: z
      .object({ label: z.string(), loss: cash })
      .nullable()
      .describe('The one event whose result could lose the most.'),
    concentration: z.number().describe("That event's share of all exposure."),
    locked: z
      .array(z.object({ until: z.string(), cost: cash }))
      .describe('Capital in positions, by when their markets close.'),
    alerts: z.array(z.object({ title: z.string(), detail: z.string() })),
  })
  .meta({ id: 'RiskReport' });

type Report = z.output<typeof reportSchema>;

interface Named {
  readonly id: string;
  readonly title: string;
  readonly eventId: string;
  readonly closeAtMs: number | null;
  readonly shard: number | null;
}

async function readUnsettled({ db, companyId }: InCompany): Promise<Named[]> {
  const { rows } = await sql<Named>`
    select id, terms ->> 'title' as title, terms ->> 'eventId' as event_id,
      (terms -> 'closeAtMs')::bigint as close_at_ms, (terms -> 'shard')::int as shard
    from markets where company_id = ${companyId} and status <> 'settled'
  `.execute(db);
  return rows;
}

function usesOf(
  { limits, bankroll, standing, strategies }: StoredDesk,
  portfolio: Portfolio,
  markets: readonly Named[],
): Use[] {
  const use = (limit: keyof Limits, label: string, used: Cash): Use => ({
    limit,
    label,
    used: Math.max(0, used),
    max: limitInCash(limits, limit, bankroll),
  });
  const titleOf = (id: string): string => markets.find((market) => market.id === id)?.title ?? id;
  return [
    use('deskLoss', 'Exposure', portfolio.exposure),
    ...portfolio.venues.map(({ venue, exposure }) =>
      use('venueLoss', `Exposure at ${venueNames[venue]}`, exposure),
    ),
    use('dailyLoss', "Today's loss", -portfolio.profitToday),
    use('drawdown', 'Drawdown', portfolio.drawdown),
    use('approvalPerDesk', 'Risk taken without a person', standing?.unapproved ?? 0),
    ...(standing?.events ?? []).map(([id, loss]) =>
      use('eventLoss', `Exposure in the event ${titleOf(id)}`, loss),
    ),
    ...(standing?.markets ?? []).map(([id, loss]) => use('marketLoss', `Exposure in ${titleOf(id)}`, loss)),
    ...(standing?.categories ?? []).map(([name, loss]) =>
      use('categoryLoss', `Exposure in the category ${name}`, loss),
    ),
    ...(standing?.strategies ?? []).map(([name, loss]) => {
      const general = use('strategyLoss', `Exposure of the strategy ${name}`, loss);
      const { capital = Infinity } = strategies.find((each) => each.name === name) ?? {};
      return { ...general, strategy: name, max: Math.min(general.max, capital) };
    }),
  ];
}

function lockedIn({ positions }: Portfolio, markets: readonly Named[], nowMs: number): Report['locked'] {
  const closeOf = new Map(markets.map(({ id, closeAtMs }) => [id, closeAtMs]));
  const spans = [
    ['within a day', 1],
    ['within a week', 7],
    ['within a month', 31],
    ['later', Infinity],
  ] as const;
  const spanOf = (market: string): string => {
    const closeAtMs = closeOf.get(market) ?? null;
    return closeAtMs === null
      ? 'no close time'
      : spans.find(([, days]) => closeAtMs - nowMs <= days * DAY_MS)![0];
  };
  const bySpan = Map.groupBy(positions, ({ market }) => spanOf(market));
  return [...spans.map(([until]) => until), 'no close time'].flatMap((until) =>
    bySpan.has(until)
      ? [{ until, cost: bySpan.get(until)!.reduce((sum, { cost, fees }) => sum + cost + fees, 0) }]
      : [],
  );
}

function nearLimit(
  uses: readonly Omit<Use, 'limit'>[],
  describe: (amount: number) => string,
): Report['alerts'] {
  return uses
    .filter(({ used, max }) => used > 0 && max > 0 && used >= max * ALERT_AT_SHARE)
    .map(({ label, used, max }) => ({
      title: `${label.slice(0, 120)} has reached 80% of its limit`,
      detail: `${label} is ${describe(used)} of ${describe(max)}.`,
    }));
}

/** Cash is low when it would not cover one order of the largest size. */
function cashAlerts(
  desk: StoredDesk,
  free: Report['venues'],
  stored: readonly StoredVenue[],
  markets: readonly Named[],
): Report['alerts'] {
  const needed = limitInCash(desk.limits, 'orderLoss', desk.bankroll);
  const alert = (place: string, amount: Cash): Report['alerts'] =>
    amount < needed
      ? [
          {
            title: `Cash is low at ${place}`,
            detail: `${describeCash(amount)} is free, and one order may need ${describeCash(needed)}.`,
          },
        ]
      : [];
  const shardsInUse = new Set(markets.map(({ shard }) => shard));
  return free.flatMap(({ venue, freeCash }) => {
    const settings = stored.find((each) => each.venue === venue);
    if (settings && settings.use !== 'trade') return [];
    const byShard = settings?.progress?.cashByShard;
    const shards = byShard ? [...shardsInUse].filter((shard) => shard !== null) : [];
    return [
      ...alert(venueNames[venue], freeCash),
      ...shards.flatMap((shard) => alert(`${venueNames[venue]}'s shard ${shard}`, byShard?.[shard] ?? 0)),
    ];
  });
}

/** The limits that count orders and requests, where the others count dollars. */
async function paceAlerts(
  { db, companyId }: InCompany,
  { limits, clock }: StoredDesk,
): Promise<Report['alerts']> {
  const { rows } = await sql<{ label: string; used: number; max: number }>`
    select 'The order rate' as label, count(*) as used, ${limits.ordersPerMinute}::int as max
    from orders where company_id = ${companyId} and at > ${clock}::timestamptz - interval '1 minute'
    union all
    select 'The number of requests from ' || min(author ->> 'name'), count(*), ${limits.pendingPerAgent}::int
    from proposals where company_id = ${companyId} and status = 'awaiting_approval' and author ->> 'kind' = 'agent'
    group by author ->> 'id'
  `.execute(db);
  return nearLimit(rows, String);
}

export const getRiskReport = defineQuery({
  name: 'desk.getRiskReport',
  summary:
    'Read exposure across venues, concentration, locked capital, the worst single outcome, and what needs attention',
  route: 'GET /risk',
  access: can.read,
  input: z.strictObject({}),
  output: reportSchema,
  async handler(context) {
    const desk = await readDesk(context);
    const portfolio = (await readPortfolio(context))!;
    const markets = await readUnsettled(context);
    const limits = usesOf(desk, portfolio, markets);
    const free = portfolio.venues.map(({ venue, exposure, cash: held }) => ({
      venue,
      exposure,
      freeCash: desk.standing?.freeCash[venue] ?? held,
    }));
    const [worst] = desk.standing?.events ?? [];
    const unredeemed = portfolio.awaitingRedemption.filter(({ market }) => market.startsWith('polymarket:'));

    const alerts = [
      ...nearLimit(limits, describeCash),
      ...(await paceAlerts(context, desk)),
      ...cashAlerts(desk, free, await readVenues(context), markets),
    ];
    if (unredeemed.length > 0) {
      const detail = unredeemed
        .map(({ market, amount }) => `${describeCash(amount)} in ${market}`)
        .join('\n');
      alerts.push({ title: 'Winnings await redemption at Polymarket', detail });
    }
    return {
      ...{ clock: desk.clock, exposure: portfolio.exposure, venues: free, limits, alerts },
      worstOutcome: worst
        ? { label: markets.find(({ id }) => id === worst[0])?.title ?? worst[0], loss: worst[1] }
        : null,
      concentration: worst && portfolio.exposure > 0 ? Math.min(1, worst[1] / portfolio.exposure) : 0,
      locked: lockedIn(portfolio, markets, desk.clock?.getTime() ?? 0),
    };
  },
});
