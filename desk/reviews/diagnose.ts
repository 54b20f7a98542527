import { z } from 'zod';
import { defineQuery } from '#core/actions/action.ts';
import { id } from '#core/actions/fields.ts';
import { can } from '#core/actions/permissions.ts';
import { readAgent } from '#core/agents/staff.ts';
import { meanOf } from '#core/reviews/evidence.ts';
import { brierGainOf, readLeans, type Lean } from './leans.ts';

const WORST_SHOWN = 5;

const habitSchema = z.object({
  strategy: z.string(),
  events: z.int(),
  brierGain: z.number().describe('Below zero is worse than the market.'),
  distance: z.number().describe('From the price, on average.'),
  tilt: z.number().describe('Toward YES, on average.'),
  bestShare: z.number().describe('The multiple of that distance that would have scored best.'),
});

export type Habit = z.output<typeof habitSchema>;

function habitOf(strategy: string, leans: readonly Lean[]): Habit {
  const events = [...Map.groupBy(leans, ({ event }) => event).values()];
  const mean = (of: (lean: Lean, away: number) => number): number =>
    meanOf(events.map((all) => meanOf(all.map((lean) => of(lean, lean.probability - lean.mid)))));
  return {
    strategy,
    events: events.length,
    brierGain: mean(brierGainOf),
    distance: mean((_lean, away) => Math.abs(away)),
    tilt: mean((_lean, away) => away),
    bestShare: mean(({ payout, mid }, away) => away * (payout - mid)) / mean((_lean, away) => away ** 2),
  };
}

export const diagnoseForecasts = defineQuery({
  name: 'forecasts.diagnose',
  summary: "Show how an agent's settled forecasts went wrong, by strategy",
  route: 'GET /agents/:agentId/forecast-diagnosis',
  access: can.read,
  input: z.strictObject({ agentId: id }),
  output: z.object({
    strategies: z.array(habitSchema),
    worst: z.array(
      z.object({ market: z.string(), probability: z.number(), mid: z.number(), payout: z.number() }),
    ),
  }),
  async handler(company, { agentId }) {
    const leans = await readLeans(company, await readAgent(company, agentId));
    return {
      strategies: [...Map.groupBy(leans, ({ strategy }) => strategy)].map((group) => habitOf(...group)),
      worst: leans.toSorted((a, b) => brierGainOf(a) - brierGainOf(b)).slice(0, WORST_SHOWN),
    };
  },
});
