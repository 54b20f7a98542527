import type { Schemas } from '../api/types.ts';
import { exactDollars, percent, quantity } from '../format/numbers.ts';
import type { Tone } from '../ui/tone.ts';

export type Finding = Schemas['Finding'];
export type Comparison = Schemas['Comparison'];
export type Succession = Schemas['Succession'];

type Judged = Pick<Comparison['measures'][number], 'interval' | 'events' | 'eventsMin' | 'eventNoun'>;

const formats: Record<Finding['unit'], (value: number) => string> = {
  score: (value) => value.toFixed(3).replace('-', '−'),
  share: percent,
  dollars: (value) => exactDollars(value.toFixed(Math.abs(value) < 1 ? 4 : 2)),
  count: quantity,
};

export const figureOf = (unit: Finding['unit'], value: number | null): string =>
  value === null ? '–' : formats[unit](value);

export function uncertaintyOf(
  unit: Finding['unit'],
  { interval, events, eventsMin, eventNoun }: Judged,
): string {
  if (!interval) return `${events} of the ${eventsMin} ${eventNoun}s needed`;
  return `95%: ${interval.map(formats[unit]).join(' to ')}, over ${quantity(events)} ${eventNoun}s`;
}

export const verdicts: Record<
  Comparison['verdict'] | Schemas['Review']['verdict'],
  [label: string, tone: Tone]
> = {
  too_early: ['Too early to say', 'neutral'],
  unclear: ['Within chance', 'neutral'],
  worse: ['Worse', 'bad'],
  better: ['Better', 'good'],
  no_case: ['No case for a change', 'neutral'],
  below: ['Below standard', 'bad'],
};
