import type { Agent } from '#core/agents/agent.ts';
import type { Parameters } from '#core/reviews/succession.ts';
import type { Habit } from '#desk/reviews/diagnose.ts';
import type { StrategyView } from '#desk/strategies/view.ts';
import { describeCents } from '#strategies/wording.ts';
import { counted } from './reading.ts';

/** The parameters that, by convention, say how far a strategy leaves the price. */
const DAMPERS = ['leanMax', 'weight'];
/** A successor that only repeated the price would have nothing to be compared on. */
const SHARE_MIN = 0.25;
const LESSON_HEADING = '\n\nFrom the review of your predecessor: ';

const shareFor = ({ bestShare }: Habit): number => Math.max(SHARE_MIN, Math.round(bestShare * 100) / 100);

export function describeHabit({ strategy, events, distance, bestShare }: Habit): string {
  const best =
    bestShare > 0
      ? `${Math.round(bestShare * 100)}% of that would have scored best`
      : 'the results went the other way more often than not';
  return `Over ${counted(events, 'event')}, ${strategy} stood ${describeCents(distance)} from the price on average, and ${best}.`;
}

/** Pulls each losing strategy toward the price, as far as its record suggests. */
export function dampen(losing: readonly Habit[], strategies: readonly StrategyView[]): Parameters {
  const entries = losing.flatMap((habit) => {
    const { params = {}, declared = {} } = strategies.find(({ name }) => name === habit.strategy) ?? {};
    const key = DAMPERS.find((each) => typeof params[each] === 'number' && !declared[each]?.integer);
    if (key === undefined) return [];
    const before = Number(params[key]);
    const after = Math.max(declared[key]?.min ?? 0, Number((before * shareFor(habit)).toPrecision(3)));
    return after < before ? [[habit.strategy, { [key]: after }] as const] : [];
  });
  return Object.fromEntries(entries);
}

/** Only figures go into it, since a job description is read as an instruction. */
export function rewrite({ jobDescription }: Agent, habit: Habit): string {
  const [duties] = jobDescription.split(LESSON_HEADING);
  const lesson = [
    `its forecasts were worse than the market's price, from which they stood ${describeCents(habit.distance)} on average.`,
    `Start from the price, and move about ${Math.round(shareFor(habit) * 100)}% as far as you first think.`,
    Math.abs(habit.tilt) > habit.distance / 2 &&
      `It leaned too much toward ${habit.tilt > 0 ? 'YES' : 'NO'}.`,
    'Make no forecast without a reason that the price has not taken in.',
  ];
  return duties + LESSON_HEADING + lesson.filter(Boolean).join(' ');
}
