import { setImmediate as breathe } from 'node:timers/promises';
import { sql } from 'kysely';
import { inChunks } from '#base/database/chunks.ts';
import { newId } from '#base/ids.ts';
import type { Change } from '#core/actions/change.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import type { Market } from '#markets/market.ts';
import type { Venue } from '#markets/venues.ts';
import { searchForPairs, type Candidate } from '#strategies/pairs/propose.ts';
import { NOT_FOLLOWED } from '../engine/market-recorder.ts';

const MARKETS_PER_VENUE_MAX = 10_000;
const MARKETS_PER_READ = 500;
/** The matcher's proposals that wait for a person. */
const WAITING_MAX = 1_000;
/** The search shares a thread with the engine, and lets it run this often. */
const SLICE_MS = 5;

export interface Suggestion {
  readonly kalshi: string;
  readonly polymarket: string;
  readonly inverted: boolean | undefined;
}

export const isTradable = sql<boolean>`markets.status in ('open', 'paused') and markets.book_fault is distinct from ${NOT_FOLLOWED}`;

/** A venue's newest markets that can still trade and have no confirmed twin. */
async function readUnpaired({ db, companyId }: InCompany, venue: Venue): Promise<Market[]> {
  const markets: Market[] = [];
  const paired = db
    .selectFrom('pairs')
    .select(venue)
    .where((row) => row.and({ companyId, status: 'confirmed' }));
  for (let before = Number.MAX_SAFE_INTEGER; markets.length < MARKETS_PER_VENUE_MAX;) {
    const rows = await db
      .selectFrom('markets')
      .select(['seq', 'terms'])
      .where('companyId', '=', companyId)
      .where('seq', '<', before)
      .where('id', 'like', `${venue}:%`)
      .where('id', 'not in', paired)
      .where(isTradable)
      .orderBy('seq', 'desc')
      .limit(MARKETS_PER_READ)
      .execute();
    markets.push(...rows.map(({ terms }) => terms));
    if (rows.length < MARKETS_PER_READ) break;
    before = rows.at(-1)!.seq;
  }
  return markets;
}

/** The likely twins among a desk's markets, surest first. Gives none if it is stopped. */
export async function searchDesk(where: InCompany, stopping: AbortSignal): Promise<Candidate[]> {
  const search = searchForPairs(await readUnpaired(where, 'kalshi'), await readUnpaired(where, 'polymarket'));
  for (let sliceEndsAtMs = 0; !stopping.aborted;) {
    const step = search.next();
    if (step.done) return step.value;
    if (performance.now() < sliceEndsAtMs) continue;
    await breathe();
    sliceEndsAtMs = performance.now() + SLICE_MS;
  }
  return [];
}

/** Takes back the matcher's proposals in markets that have ended, which nobody needs to read. */
async function withdrawEnded(change: Change): Promise<void> {
  const { db, companyId } = change;
  const tradable = db.selectFrom('markets').select('id').where('companyId', '=', companyId).where(isTradable);
  const withdrawn = await db
    .deleteFrom('pairs')
    .where((row) => row.and({ companyId, status: 'proposed', source: 'matcher' }))
    .where((row) => row.or([row('kalshi', 'not in', tradable), row('polymarket', 'not in', tradable)]))
    .returning(['id', 'kalshi', 'polymarket'])
    .execute();
  for (const { id, ...markets } of withdrawn)
    change.record('pairs.withdraw', { subject: `pair:${id}`, data: markets });
}

async function propose(
  change: Change,
  source: 'matcher' | 'recording',
  suggestions: readonly Suggestion[],
): Promise<void> {
  const { db, companyId } = change;
  // Lists show the newest first, so the surest is given the last id. The matcher's direction is worked out on reading.
  const rows = suggestions.toReversed().map(({ kalshi, polymarket, inverted }) => ({
    ...{ id: newId(), companyId, kalshi, polymarket, source },
    inverted: source === 'recording' ? inverted : null,
  }));
  await inChunks(rows, async (chunk) => {
    const added = await db
      .insertInto('pairs')
      .values(chunk)
      .onConflict((key) => key.doNothing())
      .returning(['id', 'kalshi', 'polymarket', 'source'])
      .execute();
    for (const { id, ...data } of added) change.record('pairs.propose', { subject: `pair:${id}`, data });
  });
}

/** Proposes what a recording states and what the matcher found. A pair that is known, even as rejected, is left. */
export async function storeSuggestions(
  change: Change,
  stated: readonly Suggestion[],
  found: readonly Suggestion[],
): Promise<void> {
  const { db, companyId } = change;
  await withdrawEnded(change);
  const pairs = await db
    .selectFrom('pairs')
    .select(['kalshi', 'polymarket', 'status', 'source'])
    .where('companyId', '=', companyId)
    .execute();
  const keyOf = ({ kalshi, polymarket }: Omit<Suggestion, 'inverted'>): string => `${kalshi}\n${polymarket}`;
  const known = new Set(pairs.map(keyOf));

  const unstored = stated.filter((each) => !known.has(keyOf(each)));
  if (unstored.length > 0) {
    const markets = await db.selectFrom('markets').select('id').where('companyId', '=', companyId).execute();
    const listed = new Set(markets.map(({ id }) => id));
    await propose(
      change,
      'recording',
      unstored.filter(({ kalshi, polymarket }) => listed.has(kalshi) && listed.has(polymarket)),
    );
  }

  // A recording knows its own pairs, so no rival is offered for their markets.
  const spokenFor = new Set(stated.flatMap(({ kalshi, polymarket }) => [kalshi, polymarket]));
  const fresh = found.filter(
    (each) => !known.has(keyOf(each)) && !spokenFor.has(each.kalshi) && !spokenFor.has(each.polymarket),
  );
  const waiting = pairs.filter(({ status, source }) => status === 'proposed' && source === 'matcher').length;
  await propose(change, 'matcher', fresh.slice(0, Math.max(0, WAITING_MAX - waiting)));
}
