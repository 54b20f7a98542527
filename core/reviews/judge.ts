import assert from 'node:assert/strict';
import { intervalOf, meanOf, type Range } from './evidence.ts';
import type { Observation, Scale } from './measure.ts';

export const verdicts = ['too_early', 'unclear', 'worse', 'better'] as const;

export interface Judgement {
  readonly value: number | null;
  readonly interval: Range | null;
  readonly events: number;
  readonly verdict: (typeof verdicts)[number];
}

function byEvent(observations: readonly Observation[]): number[] {
  const events = Map.groupBy(observations, ({ event }) => event);
  return [...events.values()].map((inEvent) => meanOf(inEvent.map(({ value }) => value)));
}

function judgeEvents(values: readonly number[], { range, better, standard, eventsMin }: Scale): Judgement {
  assert.ok(
    values.every((value) => value >= range[0] && value <= range[1]),
    'an observation must lie in its range',
  );
  const events = values.length;
  const value = events === 0 ? null : meanOf(values);
  if (events < eventsMin) return { value, interval: null, events, verdict: 'too_early' };
  const interval = intervalOf(values, range);
  const side = interval[0] > standard ? 'higher' : interval[1] < standard ? 'lower' : undefined;
  return { value, interval, events, verdict: !side ? 'unclear' : side === better ? 'better' : 'worse' };
}

/** One agent against the standard. */
export function judge(observations: readonly Observation[], scale: Scale): Judgement {
  return judgeEvents(byEvent(observations), scale);
}

export interface Contest extends Judgement {
  readonly incumbent: number | null;
  readonly successor: number | null;
}

/** A successor against its incumbent, on the items that both have. The value is the successor's less the other's. */
export function judgeContest(
  incumbent: readonly Observation[],
  successor: readonly Observation[],
  scale: Scale,
): Contest {
  const byItem = new Map(successor.map(({ item, value }) => [item, value]));
  const shared = incumbent.filter(({ item }) => byItem.has(item));
  const before = byEvent(shared);
  const after = byEvent(shared.map((each) => ({ ...each, value: byItem.get(each.item)! })));
  // Allowing for the rare difference that is wider than any one value would double the events needed.
  const widest = Math.max(...scale.range.map(Math.abs));
  const differences = after.map((value, index) =>
    Math.min(widest, Math.max(-widest, value - before[index]!)),
  );
  return {
    ...judgeEvents(differences, { ...scale, range: [-widest, widest], standard: 0 }),
    incumbent: shared.length === 0 ? null : meanOf(before),
    successor: shared.length === 0 ? null : meanOf(after),
  };
}
