import { sql, type RawBuilder } from 'kysely';
import { describeCash, ONE, type Cash } from '#base/money/index.ts';
import type { Agent } from '#core/agents/agent.ts';
import { meanOf } from '#core/reviews/evidence.ts';
import type { Figure, Observation, Records, ReviewMeasure, Sampled, Scale } from '#core/reviews/measure.ts';
import { spendOf } from '#core/reviews/staff-measures.ts';
import { brierScore } from '#strategies/scoring/scores.ts';
import { EVENTS_MIN } from '#strategies/scoring/verdict.ts';
import { canOnDesk } from '../permissions.ts';
import { brierGainOf, readLeans, type Lean } from './leans.ts';

export const againstTheMarket: Scale = {
  range: [-1, 1],
  better: 'higher',
  standard: 0,
  eventNoun: 'event',
  eventsMin: EVENTS_MIN,
};

function forecasts({ core }: Records, { role }: Agent): boolean {
  return core.registry.roles.get(role)?.permissions.includes(canOnDesk.forecast) ?? false;
}

/** The desk's strategies also run under the name of a quant that is not built in, and are not its work. */
function madeBy({ id, runtime }: Agent): RawBuilder<unknown> {
  return sql`forecasts.author ->> 'id' = ${id} and (${runtime.kind === 'builtin'} or forecasts.strategy in (
    select name from strategies where company_id = forecasts.company_id and kind = 'external'
  ))`;
}

function observationOf({ runtime }: Agent, { event, strategy, market }: Lean, value: number): Observation {
  return { event, item: runtime.kind === 'builtin' ? `${strategy} ${market}` : market, value };
}

function describeScores(leans: readonly Lean[]): string {
  if (leans.length === 0) return 'No event that it forecast has settled.';
  const events = [...Map.groupBy(leans, ({ event }) => event).values()];
  const scoreOf = (whose: 'probability' | 'mid'): string =>
    meanOf(events.map((all) => meanOf(all.map((lean) => brierScore(lean[whose], lean.payout))))).toFixed(3);
  return `Its Brier score is ${scoreOf('probability')}, and that of the price at the same moments ${scoreOf('mid')}.`;
}

export const brierGain: Sampled = {
  name: 'brier-gain',
  label: 'Brier gain over the market',
  unit: 'score',
  decides: true,
  scale: againstTheMarket,
  async observe(records, agent, since) {
    if (!forecasts(records, agent)) return undefined;
    const leans = await readLeans(records, agent, since);
    const observations = leans.map((lean) => observationOf(agent, lean, brierGainOf(lean)));
    return { observations, detail: describeScores(leans) };
  },
};

const closingLineValue: Sampled = {
  name: 'closing-line-value',
  label: 'Closing-line value',
  unit: 'dollars',
  decides: false,
  scale: againstTheMarket,
  async observe(records, agent, since) {
    if (!forecasts(records, agent)) return undefined;
    const observations = (await readLeans(records, agent, since)).flatMap((lean) => {
      const { probability, mid, closingMid } = lean;
      return closingMid === null
        ? []
        : [observationOf(agent, lean, Math.sign(probability - mid) * (closingMid - mid))];
    });
    return { observations, detail: 'How far the price went on to move its way, on a contract.' };
  },
};

const netProfit: Figure = {
  name: 'net-profit',
  label: 'Net profit',
  unit: 'dollars',
  async read(records, agent) {
    if (!forecasts(records, agent)) return undefined;
    const { rows } = await sql<{ profit: Cash; fees: Cash }>`
      select coalesce(floor(sum(
        case fills.side when 'buy' then 1 else -1 end * fills.size::numeric
          * (case fills.outcome when 'yes' then payout else ${ONE} - payout end - fills.price) / ${ONE} - fee
      )), 0)::bigint as profit, coalesce(sum(fee), 0)::bigint as fees
      from fills
        join orders on orders.id = fills.order_id
        join proposals on proposals.id = orders.proposal_id
        join forecasts on forecasts.id = proposals.forecast_id
        join markets on (markets.company_id, markets.id) = (fills.company_id, fills.market)
      where fills.company_id = ${records.companyId} and ${madeBy(agent)}
        and fills.status = 'confirmed' and payout is not null
    `.execute(records.db);
    const { profit, fees } = rows[0]!;
    return {
      value: profit / ONE,
      detail: `Of the fills on its forecasts, at their markets' results, after ${describeCash(fees)} in fees.`,
    };
  },
};

const costPerMarket: Figure = {
  name: 'cost-per-market',
  label: 'Cost per market priced',
  unit: 'dollars',
  async read(records, agent) {
    if (!forecasts(records, agent)) return undefined;
    const { rows } = await sql<{ markets: number }>`
      select count(distinct market) as markets from forecasts
      where company_id = ${records.companyId} and ${madeBy(agent)}
    `.execute(records.db);
    const { markets } = rows[0]!;
    const value = markets === 0 ? null : (await spendOf(records, agent.id)) / ONE / markets;
    return { value, detail: `It has priced ${markets}.` };
  },
};

export const forecasterMeasures: readonly ReviewMeasure[] = [
  brierGain,
  closingLineValue,
  netProfit,
  costPerMarket,
];
