import type { Change } from '#core/actions/change.ts';
import { carryOverResearch } from '../research/carry-over.ts';
import { carryOverSportsbooks } from '../sportsbooks/source.ts';
import { carryOverStrategies } from '../strategies/carry-over.ts';
import { readDesk } from './desk.ts';

/** A replay's markets are not the new desk's. */
async function carryOverPauses(change: Change, from: string): Promise<void> {
  const { db, companyId } = change;
  const before = await readDesk(change.within(from));
  const paused = { ...before.paused, ...(before.mode === 'replay' && { markets: [] }) };
  if (paused.markets.length + paused.strategies.length === 0) return;
  await db
    .updateTable('desks')
    .set({ paused: JSON.stringify(paused) })
    .where('companyId', '=', companyId)
    .execute();
  change.record('desk.setPause', { subject: 'desk:pauses', cause: `company:${from}`, data: paused });
}

/** Gives a desk that has just been opened what people set up on the one that it was made from. */
export async function carryOver(change: Change, from: string): Promise<void> {
  await carryOverStrategies(change, from);
  await carryOverPauses(change, from);
  await carryOverResearch(change, from);
  await carryOverSportsbooks(change, from);
}
