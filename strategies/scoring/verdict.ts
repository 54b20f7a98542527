import type { Estimate } from './bootstrap.ts';

/** With fewer, a bootstrap's intervals are too narrow to be believed. */
export const EVENTS_MIN = 20;
const DEVIATIONS_MIN = 1.96;

export interface EdgeVerdict {
  readonly edge: boolean;
  /** Begins "Evidence of edge" or "No evidence of edge". */
  readonly sentence: string;
}

export const edge = (why: string): EdgeVerdict => ({ edge: true, sentence: `Evidence of edge: ${why}.` });

export const noEdge = (why: string): EdgeVerdict => ({
  edge: false,
  sentence: `No evidence of edge: ${why}.`,
});

export function tooFewEvents(events: number, doing: string): EdgeVerdict {
  const counted = events === 1 ? '1 event is' : `${events} events are`;
  return noEdge(`${counted} too few to judge ${doing} by, and ${EVENTS_MIN} are needed`);
}

/** `luck` is the standard deviation that outcomes alone give the estimate, if the market's prices are right. */
export function beatsChance({ value, interval }: Estimate, luck: number): boolean {
  // A run of favourites that all won has a narrow interval, because the sample holds no upset.
  return interval !== null && interval[0] > 0 && value > DEVIATIONS_MIN * luck;
}

export function judgeForecasts(events: number, gain: Estimate | undefined, luck: number): EdgeVerdict {
  if (!gain) return noEdge('no forecast has settled');
  if (events < EVENTS_MIN || !gain.interval) return tooFewEvents(events, 'forecasts');
  const over = `over ${events.toLocaleString('en-US')} events`;
  if (gain.interval[1] < 0) return noEdge(`${over}, the forecasts were worse than the market's price`);
  return beatsChance(gain, luck)
    ? edge(`${over}, the forecasts beat the market's price by more than chance would`)
    : noEdge(`${over}, the forecasts did not beat the market's price by more than chance would`);
}
