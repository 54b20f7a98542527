import { sql } from 'kysely';
import { z } from 'zod';
import { defineHandoff, defineQuery } from '#core/actions/action.ts';
import { requiredText } from '#core/actions/fields.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import { can } from '#core/actions/permissions.ts';
import { readDesk } from '../desks/desk.ts';
import { marketId } from '../market-data/market-view.ts';
import { canOnDesk } from '../permissions.ts';
import { showStrategies } from '../strategies/view.ts';
import { readVenues } from '../venues/venue.ts';

const MARKETS_LISTED_MAX = 500;

const stages = [
  'watched',
  'priced',
  'edge',
  'sized',
  'denied',
  'awaiting_approval',
  'working',
  'filled',
] as const;
type Stage = (typeof stages)[number];

/** The latest of each record in one open market. Ids sort by time. */
interface Latest {
  readonly market: string;
  readonly marketTitle: string;
  readonly bookFault: string | null;
  readonly isQuoted: boolean;
  readonly forecast: { id: string; strategy: string } | null;
  readonly note: { forecastId: string; hasEdge: boolean; reason: string } | null;
  readonly proposal: {
    id: string;
    status: string;
    denial: string | null;
    order: string | null;
    orderReason: string | null;
    filled: number | null;
  } | null;
  readonly basket: { id: string; status: string; denial: string | null; reason: string | null } | null;
  readonly hasFilled: boolean;
}

async function readLatest({ db, companyId }: InCompany): Promise<Latest[]> {
  const { rows } = await sql<Latest>`
    select m.id as market, terms ->> 'title' as market_title, book_fault,
      jsonb_array_length(depth -> 'bids') > 0 and jsonb_array_length(depth -> 'asks') > 0 as is_quoted,
      (select jsonb_build_object('id', f.id, 'strategy', strategy) from forecasts f
        where (f.company_id, f.market) = (m.company_id, m.id) and not shadow order by f.id desc limit 1) as forecast,
      (select jsonb_build_object('forecastId', forecast_id, 'hasEdge', has_edge, 'reason', reason) from trader_notes n
        where (n.company_id, n.market) = (m.company_id, m.id)) as note,
      (select jsonb_build_object('id', p.id, 'status', p.status, 'denial', denials -> 0 ->> 'message',
          'order', o.status, 'orderReason', status_reason, 'filled', filled)
        from proposals p left join orders o on o.proposal_id = p.id
        where (p.company_id, p.market) = (m.company_id, m.id) order by p.id desc limit 1) as proposal,
      (select jsonb_build_object('id', b.id, 'status', b.status, 'denial', denials -> 0 ->> 'message', 'reason', status_reason)
        from baskets b where b.company_id = m.company_id and legs @> jsonb_build_array(jsonb_build_object('market', m.id))
        order by b.id desc limit 1) as basket,
      exists (select from fills where (fills.company_id, fills.market, status) = (m.company_id, m.id, 'confirmed')) as has_filled
    from markets m where company_id = ${companyId} and status = 'open' order by seq desc
  `.execute(db);
  return rows;
}

function standingOf(
  { bookFault, isQuoted, forecast, note, proposal, basket }: Latest,
  isPaused: boolean,
): [Stage, string] {
  if (proposal?.status === 'awaiting_approval') return ['awaiting_approval', 'An order waits for a person.'];
  if (basket?.status === 'awaiting_approval') return ['awaiting_approval', 'A basket waits for a person.'];
  if (basket?.status === 'working') return ['working', 'A basket is at work.'];
  if (['sending', 'open', 'cancelling', 'unknown'].includes(proposal?.order ?? ''))
    return ['working', `An order is ${proposal?.order}.`];
  if (isPaused) return ['watched', 'The market is paused on this desk.'];
  if (bookFault !== null) return ['watched', `Its book is unknown: ${bookFault}.`];
  if (basket && basket.id > (proposal?.id ?? '') && basket.id > (note?.forecastId ?? '')) {
    if (basket.status === 'denied') return ['denied', basket.denial ?? ''];
    return ['sized', basket.reason ?? 'A basket waits for the gate.'];
  }
  if (proposal && proposal.id > (note?.forecastId ?? '')) {
    if (proposal.status === 'denied') return ['denied', proposal.denial ?? ''];
    if (proposal.filled) return ['filled', 'The last order filled.'];
    return [
      'sized',
      proposal.order
        ? `The last order did not fill: ${proposal.orderReason ?? proposal.order}`
        : 'A proposal waits for the gate.',
    ];
  }
  if (note) return [note.hasEdge ? 'edge' : 'priced', note.reason];
  if (forecast) return ['priced', `The Trader has not acted on the forecast of ${forecast.strategy}.`];
  return [
    'watched',
    isQuoted
      ? 'No strategy with capital has an opinion on it.'
      : 'It has no two-sided quote to price against.',
  ];
}

async function blockersOf(company: InCompany): Promise<string[]> {
  const desk = await readDesk(company);
  const agents = await company.db
    .selectFrom('agents')
    .select('role')
    .where((row) => row.and({ companyId: company.companyId, status: 'active' }))
    .execute();
  const venues = (await readVenues(company)).filter(({ use }) => use !== 'off');
  const strategies = (await showStrategies(company, { limit: 500 })).items;
  return [
    !desk.running && 'No engine is running the desk.',
    desk.feed === 'ended' && 'The recording has ended.',
    desk.fault,
    desk.state !== 'active' && `The desk is ${desk.state}. ${desk.stateReason ?? ''}`,
    ...['research', 'quant', 'trader'].map(
      (role) => !agents.some((agent) => agent.role === role) && `No ${role} agent is active.`,
    ),
    !strategies.some(({ status }) => status === 'trading') &&
      'Every strategy is paused, set aside or in shadow.',
    ...venues.flatMap(({ venue, use, status, progress }) => [
      use === 'prices' && `The desk only reads prices at ${venue}.`,
      status &&
        ['down', 'blocked'].includes(status.feed) &&
        `${venue} is ${status.feed}: ${status.detail ?? 'it does not answer'}`,
      status?.hold && `No order can go to ${venue}: ${status.hold}.`,
      progress?.unexplained.length !== undefined &&
        progress.unexplained.length > 0 &&
        `The ledger and ${venue} disagree.`,
    ]),
  ].filter((blocker): blocker is string => typeof blocker === 'string' && blocker !== '');
}

export const explainTrading = defineQuery({
  name: 'desk.explain',
  summary:
    'Why the desk is or is not trading: what stops it, how far its open markets have got, and the latest reason for each',
  route: 'GET /desk/funnel',
  access: can.read,
  input: z.strictObject({}),
  output: z
    .object({
      blockers: z.array(z.string()).describe('What holds the whole desk, or a whole venue, back.'),
      counts: z.object({
        watched: z.int(),
        priced: z.int(),
        withEdge: z.int().describe('After fees, when the Trader last looked.'),
        sized: z.int().describe('With a proposal or a basket.'),
        denied: z.int().describe('Whose last proposal was denied.'),
        filled: z.int(),
      }),
      markets: z
        .array(
          z.object({
            market: z.string(),
            marketTitle: z.string(),
            stage: z.enum(stages),
            reason: z.string(),
          }),
        )
        .describe(`Furthest first, up to ${MARKETS_LISTED_MAX}.`),
    })
    .meta({ id: 'Funnel' }),
  async handler(context) {
    const blockers = await blockersOf(context);
    const { paused } = await readDesk(context);
    const latest = await readLatest(context);
    const count = (matches: (each: Latest) => unknown): number => latest.filter(matches).length;
    const markets = latest.map((each) => {
      const [stage, reason] = standingOf(each, paused.markets.includes(each.market));
      return { ...each, stage, reason };
    });
    return {
      blockers,
      counts: {
        watched: latest.length,
        priced: count(({ forecast }) => forecast),
        withEdge: count(({ note }) => note?.hasEdge),
        sized: count(({ proposal, basket }) => proposal ?? basket),
        denied: count(({ proposal }) => proposal?.status === 'denied'),
        filled: count(({ hasFilled }) => hasFilled),
      },
      markets: markets
        .toSorted((a, b) => stages.indexOf(b.stage) - stages.indexOf(a.stage))
        .slice(0, MARKETS_LISTED_MAX),
    };
  },
});

// Not audited: it decides nothing, and the same words are in the run's log, which is.
export const noteDecision = defineHandoff({
  name: 'desk.noteDecision',
  summary: "Say what was made of a market's latest forecast, for the answer to why the desk is not trading",
  route: 'POST /desk/notes',
  access: canOnDesk.trade,
  input: z.strictObject({
    market: marketId,
    forecastId: z.guid(),
    hasEdge: z.boolean(),
    reason: requiredText(2_000),
  }),
  output: z.object({}),
  async handler({ db, companyId }, note) {
    await db
      .insertInto('traderNotes')
      .columns(['companyId', 'market', 'forecastId', 'hasEdge', 'reason'])
      .expression(
        db
          .selectFrom('forecasts')
          .select([
            'companyId',
            'market',
            'id',
            sql<boolean>`${note.hasEdge}::boolean`.as('hasEdge'),
            sql<string>`${note.reason}::text`.as('reason'),
          ])
          .where((row) => row.and({ companyId, market: note.market, id: note.forecastId })),
      )
      .onConflict((key) => key.columns(['companyId', 'market']).doUpdateSet(note))
      .execute();
    return {};
  },
});
