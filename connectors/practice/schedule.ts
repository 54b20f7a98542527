import { venues } from '#markets/venues.ts';
import type { Episode } from './episode.ts';
import { backgroundPlot, CYCLE_MS, LIFE_CYCLES, mildPlot, strongPlot } from './plot.ts';
import { Random } from './random.ts';
import { topics, towns } from './topics.ts';

/** Background markets of the cycles before the first are already open at the start. */
export const FIRST_CYCLE = 1 - LIFE_CYCLES;

const plotters = [backgroundPlot, mildPlot, strongPlot];

/** The markets that one cycle lists. Their venues take turns, within a cycle and from one to the next. */
export function episodesOf(seed: number, startMs: number, cycle: number): Episode[] {
  const offset = new Random(seed, 'offset').between(0, topics.length * towns.length - 1);
  return plotters.slice(0, cycle < 0 ? 1 : undefined).map((plotter, index) => {
    const serial = (cycle - FIRST_CYCLE) * plotters.length + index + 1;
    const random = new Random(seed, `episode-${serial}`);
    return {
      serial,
      venue: venues[serial % venues.length]!,
      topic: topics[(serial + offset) % topics.length]!,
      town: towns[(serial + offset) % towns.length]!,
      plot: plotter(random),
      cycleStartMs: startMs + cycle * CYCLE_MS,
      random,
    };
  });
}
