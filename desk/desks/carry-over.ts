import type { Change } from '#core/actions/change.ts';
import { carryOverResearch } from '../research/carry-over.ts';
import { carryOverSportsbooks } from '../sportsbooks/source.ts';
import { carryOverStrategies } from '../strategies/carry-over.ts';

/** Gives a desk that has just been opened what people set up on the one that it was made from. */
export async function carryOver(change: Change, from: string): Promise<void> {
  await carryOverStrategies(change, from);
  await carryOverResearch(change, from);
  await carryOverSportsbooks(change, from);
}
