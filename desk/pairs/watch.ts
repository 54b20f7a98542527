import { sql } from 'kysely';
import { repeat, type Stoppable } from '#base/repeat.ts';
import { systemActor } from '#core/actions/actor.ts';
import { makeChange } from '#core/actions/change.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import type { Core } from '#core/core.ts';
import { readDesk } from '../desks/desk.ts';
import { isTradable, searchDesk, storeSuggestions, type Suggestion } from './suggest.ts';
import { hasChangedPairs, suspendChangedPairs } from './suspend.ts';

const LOOK_EVERY_MS = 2_000;
/** Even when no market has come or gone, since one may have been reworded or lost its twin. */
const SEARCH_EVERY_MS = 10 * 60_000;
/** A search is followed by a rest this many times as long, which bounds its share of the processor. */
const REST_RATIO = 20;

const matcherActor = systemActor('Pair matcher');

/** Changes when a market comes or goes. Undefined while a venue has none. */
async function censusOf({ db, companyId }: InCompany): Promise<string | undefined> {
  const { newest, tradable, hasBoth } = await db
    .selectFrom('markets')
    .select([
      sql<number>`max(seq)`.as('newest'),
      sql<number>`count(*) filter (where ${isTradable})`.as('tradable'),
      sql<boolean | null>`bool_or(id like 'kalshi:%') and bool_or(id like 'polymarket:%')`.as('hasBoth'),
    ])
    .where('companyId', '=', companyId)
    .executeTakeFirstOrThrow();
  return hasBoth ? `${newest} ${tradable}` : undefined;
}

async function pairsInRecording(core: Core, where: InCompany): Promise<readonly Suggestion[]> {
  const { source } = await readDesk(where);
  if (source.kind !== 'recordings') return [];
  const { inspectRecordings } = await import('#connectors/recordings/index.ts');
  try {
    return (await inspectRecordings(source.files, { map: source.map })).pairs;
  } catch (error) {
    // The desk itself shows why its recording cannot be read.
    core.log.warn({ err: error, companyId: where.companyId }, "a recording's pairs could not be read");
    return [];
  }
}

/** Beside a desk's engine: proposes pairs among its markets, and suspends those whose wording changes. */
export function watchPairs(core: Core, companyId: string): Stoppable {
  const where = { db: core.db, companyId };
  const stopping = new AbortController();
  let stated: readonly Suggestion[] | undefined;
  let last = { census: '', endedAtMs: -Infinity, restMs: 0 };

  const search = async (): Promise<void> => {
    const idleMs = performance.now() - last.endedAtMs;
    const census = idleMs < last.restMs ? undefined : await censusOf(where);
    if (census === undefined || (census === last.census && idleMs < SEARCH_EVERY_MS)) return;
    const pairs = (stated ??= await pairsInRecording(core, where));
    const startedAtMs = performance.now();
    const found = await searchDesk(where, stopping.signal);
    const restMs = REST_RATIO * (performance.now() - startedAtMs);
    if (stopping.signal.aborted) return;
    await makeChange(core, companyId, matcherActor, (change) => storeSuggestions(change, pairs, found));
    last = { census, endedAtMs: performance.now(), restMs };
  };
  const suspend = async (): Promise<void> => {
    if (await hasChangedPairs(where)) await makeChange(core, companyId, matcherActor, suspendChangedPairs);
  };

  const chores = [
    repeat(core.log, 'searching for pairs', LOOK_EVERY_MS, search),
    repeat(core.log, 'checking confirmed pairs', LOOK_EVERY_MS, suspend),
  ];
  return {
    async stop() {
      stopping.abort();
      await Promise.all(chores.map((chore) => chore.stop()));
    },
  };
}
