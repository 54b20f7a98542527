import type { Context } from '../actions/action.ts';
import type { Agent } from '../agents/agent.ts';
import type { Range } from './evidence.ts';

export const units = ['score', 'share', 'dollars', 'count'] as const;

export type Records = Omit<Context, 'actor'>;

export interface Observation {
  /** Observations of one event move together, so they count once, by their mean. */
  readonly event: string;
  /** What was observed. Two agents are compared only on the items that both have. */
  readonly item: string;
  readonly value: number;
}

export interface Scale {
  /** No observation can lie outside it. */
  readonly range: Range;
  readonly better: 'higher' | 'lower';
  /** What an agent is held to. */
  readonly standard: number;
  /** Such as `day`. */
  readonly eventNoun: string;
  readonly eventsMin: number;
}

interface Named {
  readonly name: string;
  readonly label: string;
  readonly unit: (typeof units)[number];
}

/** A total from the records, shown and never judged. Undefined for an agent that it does not apply to. */
export interface Figure extends Named {
  read(records: Records, agent: Agent): Promise<{ value: number | null; detail: string } | undefined>;
}

/** A mean over independent events, with its uncertainty. */
export interface Sampled extends Named {
  readonly scale: Scale;
  /** Whether falling short of its standard is grounds for replacement. Each that is adds to the false alarms. */
  readonly decides: boolean;
  observe(
    records: Records,
    agent: Agent,
    since: Date,
  ): Promise<{ observations: readonly Observation[]; detail: string } | undefined>;
}

export type ReviewMeasure = Figure | Sampled;
