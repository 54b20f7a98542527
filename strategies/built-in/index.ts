import type { Strategy } from '../strategy.ts';
import { crossVenue } from './cross-venue.ts';
import { meanReversion } from './mean-reversion.ts';
import { researchBlend } from './research-blend.ts';
import { sportsbook } from './sportsbook.ts';
import { trend } from './trend.ts';

const all: readonly Strategy[] = [researchBlend, trend, meanReversion, crossVenue, sportsbook];

export const builtInStrategies: ReadonlyMap<string, Strategy> = new Map(
  all.map((strategy) => [strategy.name, strategy]),
);
