import type { Selectable } from 'kysely';
import { inChunks } from '#base/database/chunks.ts';
import type { Tables } from '#base/database/database.ts';
import { newId } from '#base/ids.ts';
import { ONE } from '#base/money/index.ts';
import { refOf } from '#core/actions/actor.ts';
import type { Change } from '#core/actions/change.ts';
import { wake } from '#core/wakes/wake.ts';
import { consensusOf } from '#strategies/sportsbooks/consensus.ts';
import { describePick } from '#strategies/sportsbooks/pick.ts';
import { midIn } from '../market-data/market-view.ts';
import { readComingMatches, type Match } from './games.ts';
import { oddsReader, type SourceSettings } from './source.ts';

const MINUTE_MS = 60_000;
const BOOKS_MIN = 2;
const MOVE_MIN = 0.01;
/** A signal is at full strength when the consensus is this far from the market's price. */
const STRONG_GAP = 0.1;

type Reading = Selectable<Tables['consensus']>;

const percent = (probability: number): string => `${(probability * 100).toFixed(1)}%`;

async function raiseSignal(
  change: Change,
  { market, depth, pick, game }: Match,
  reading: Reading,
): Promise<string> {
  const { probability, books, at } = reading;
  const mid = midIn(depth) ?? null;
  const gap = mid === null ? 0 : probability - mid / ONE;
  const finding = {
    market,
    key: `odds:${at.getTime()}`,
    kind: 'odds',
    direction: Math.abs(gap) < MOVE_MIN ? 'none' : gap > 0 ? 'yes' : 'no',
    strength: Math.min(1, Math.abs(gap) / STRONG_GAP),
    summary: `The consensus of ${books === 1 ? 'one sportsbook' : `${books} sportsbooks`} on ${describePick(pick, game)} is ${percent(probability)}.`,
  } as const;
  const author = JSON.stringify(refOf(oddsReader));
  const signal = { id: newId(), companyId: change.companyId, author, ...finding, mid, at };
  await change.db.insertInto('signals').values(signal).execute();
  change.record('signals.raise', { subject: `signal:${signal.id}`, data: finding });
  return signal.id;
}

/**
 * Brings the stored consensus into line with the odds, matches and settings, with the source locked.
 * The past is left as it was known: a reading that no longer holds only ends now.
 */
export async function publishConsensus(change: Change, settings: SourceSettings): Promise<void> {
  const { db, companyId } = change;
  const at = new Date();
  const fresh = await db
    .selectFrom('consensus')
    .selectAll()
    .where('companyId', '=', companyId)
    .where('freshUntil', '>', at)
    .execute();
  const outdated = new Map(fresh.map((reading) => [reading.market, reading]));
  const readings: Reading[] = [];
  const signalIds: string[] = [];

  for (const match of await readComingMatches(change)) {
    const { market, pick, game } = match;
    const consensus = consensusOf(pick, game, settings.method);
    const freshUntil = new Date(Math.min(game.startMs, game.readAtMs + settings.maxAgeMinutes * MINUTE_MS));
    if (!consensus || freshUntil <= at || consensus.books < Math.min(BOOKS_MIN, settings.bookmakers.length))
      continue;
    const last = outdated.get(market);
    const isSame = last?.probability === consensus.probability && last.readAt.getTime() === game.readAtMs;
    if (isSame && last.freshUntil.getTime() === freshUntil.getTime()) {
      outdated.delete(market);
      continue;
    }
    const hasMoved = !last || Math.abs(consensus.probability - last.signalled) >= MOVE_MIN;
    const signalled = hasMoved ? consensus.probability : last.signalled;
    const reading = {
      companyId,
      market,
      ...consensus,
      at,
      readAt: new Date(game.readAtMs),
      freshUntil,
      signalled,
    };
    readings.push(reading);
    if (hasMoved) signalIds.push(await raiseSignal(change, match, reading));
  }

  await inChunks([...outdated.keys()], (markets) =>
    db
      .updateTable('consensus')
      .set({ freshUntil: at })
      .where('companyId', '=', companyId)
      .where('market', 'in', markets)
      .where('freshUntil', '>', at)
      .execute(),
  );
  await inChunks(readings, (chunk) => db.insertInto('consensus').values(chunk).execute());
  await wake(
    change,
    { role: 'quant' },
    signalIds.map((id) => ({ reason: 'signal', cause: `signal:${id}` })),
  );
  change.touch('odds');
}
