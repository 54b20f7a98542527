import { Refusal } from '#base/errors.ts';
import { repeat, type Stoppable } from '#base/repeat.ts';
import type { Core } from '#core/core.ts';
import { unconfirmed } from '../upkeep/restore.ts';
import { Round } from './round.ts';
import { updateSource } from './source.ts';
import { dropLapsedBets } from './wanted-bets.ts';

const LOOK_EVERY_MS = 1_000;
const ROUND_EVERY_MS = 60_000;

async function runDueRounds(core: Core, stopping: AbortSignal): Promise<void> {
  const { db } = core;
  const due = await db
    .updateTable('oddsSources')
    .set({ dueAt: new Date(Date.now() + ROUND_EVERY_MS) })
    .where('dueAt', '<=', new Date())
    .where('companyId', 'not in', unconfirmed)
    .returning('companyId')
    .execute();
  const rounds = due.map(({ companyId }) =>
    new Round(core, companyId, stopping).run({ now: false }).catch(async (error: unknown) => {
      if (error instanceof Refusal) await updateSource({ db, companyId }, { listingProblem: error.message });
      else core.log.warn({ err: error, companyId }, 'reading odds failed');
    }),
  );
  await Promise.all(rounds);
}

/** Keeps every desk's sportsbook odds and tickets current. Any number of processes may run it. */
export function startOddsPoller(core: Core): Stoppable {
  const stopping = new AbortController();
  const chores = [
    repeat(core.log, 'reading odds', LOOK_EVERY_MS, () => runDueRounds(core, stopping.signal)),
    repeat(core.log, 'dropping lapsed bets', LOOK_EVERY_MS, () => dropLapsedBets(core)),
  ];
  return {
    async stop() {
      stopping.abort();
      await Promise.all(chores.map((chore) => chore.stop()));
    },
  };
}
