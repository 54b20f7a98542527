import type { Strategy } from '../strategy.ts';
import { researchBlend } from './research-blend.ts';
import { trend } from './trend.ts';

export const builtInStrategies: ReadonlyMap<string, Strategy> = new Map(
  [researchBlend, trend].map((strategy) => [strategy.name, strategy]),
);
