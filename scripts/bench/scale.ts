import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { openDatabase, type Db } from '#base/database/database.ts';
import { newId } from '#base/ids.ts';
import { createLog } from '#base/log.ts';
import { appendToChains } from '#core/audit/chain.ts';
import { BuiltVigil } from './built-vigil.ts';
import { finishedRuns, newAgent, newCompany } from './core.ts';
import { marketAt, mustBeAccepted, openReplayDesk, proposalOf } from './desks.ts';
import { median, perSecond, report, timeMs, treeCpuMs, treeMiB, until } from './measures.ts';

const AGENTS_EACH = 10;
const ENTRIES_AT_ONCE = 2_000;
const LISTS = [
  '/orders',
  '/orders?status=open',
  '/proposals',
  '/audit',
  '/audit?runs=hide',
  '/audit?actorKind=person',
  '/markets',
  '/portfolio',
];

async function addEntries(db: Db, chainId: string, count: number): Promise<void> {
  const entry = {
    chainId,
    actorKind: 'system',
    actorId: null,
    actorName: 'Bench',
    action: 'orders.update',
    cause: null,
    data: '{"from":"open","to":"filled"}',
  } as const;
  for (let added = 0; added < count; added += ENTRIES_AT_ONCE) {
    const entries = Array.from({ length: ENTRIES_AT_ONCE }, () => ({
      ...entry,
      at: new Date(),
      subject: `order:${newId()}`,
    }));
    await appendToChains(db, entries);
  }
}

/** Copies of the desk's one real order, cancelled a year ago. */
async function addOrders(db: Db, count: number): Promise<void> {
  await sql`with ids as (select gen_random_uuid() as id from generate_series(1, ${count})),
    proposed as (
      insert into proposals select (jsonb_populate_record(real, jsonb_build_object('id', ids.id, 'client_id', ids.id))).* from ids, proposals real
    )
    insert into orders select (jsonb_populate_record(real, jsonb_build_object(
      'id', ids.id, 'proposal_id', ids.id, 'venue_order_id', null, 'status', 'cancelled', 'filled', 0, 'fill_count', 0, 'at', real.at - interval '1 year'))).*
    from ids, orders real`.execute(db);
}

async function measureAt(times: number): Promise<Record<string, number>> {
  await using vigil = new BuiltVigil();
  await vigil.start();
  const staff = new Map<string, string[]>();
  await perSecond(10 * times, 4, async () => {
    const [company, agents] = [await newCompany(vigil), [] as string[]];
    while (agents.length < AGENTS_EACH)
      agents.push(
        await newAgent(vigil, company, 'true', { heartbeats: [{ name: 'Yearly', cron: '0 0 1 7 *' }] }),
      );
    staff.set(company, agents);
  });
  const desk = await openReplayDesk(vigil, 500 * times);
  mustBeAccepted(await vigil.post(`${desk}/proposals`, proposalOf(marketAt(0), 1)));
  {
    await using db = openDatabase(vigil.databaseUrl, createLog('warn'));
    await addOrders(db, 10_000 * times);
    await addEntries(db, path.basename(desk), 100_000 * times);
    await sql`analyze`.execute(db);
  }
  await vigil.stop();

  const figures: Record<string, number> = { 'Start, ms': await timeMs(() => vigil.start()) };
  await sleep(10_000);
  const cpuBeforeMs = treeCpuMs(vigil.pid);
  await sleep(10_000);
  figures['Processor while following the markets, % of a core'] = (treeCpuMs(vigil.pid) - cpuBeforeMs) / 100;
  figures['Memory, MiB'] = treeMiB(vigil.pid);

  const listTimes: number[] = [];
  for (const list of LISTS) {
    const samples: number[] = [];
    while (samples.length < 9) samples.push(await timeMs(() => vigil.call('GET', desk + list)));
    listTimes.push(median(samples));
  }
  figures['Slowest list, ms'] = Math.max(...listTimes);

  const startedAtMs = Date.now();
  const wakes = [...staff].flatMap(([company, agents]) => agents.map((id) => `${company}/agents/${id}/wake`));
  await perSecond(wakes.length, 10, (index) => vigil.call('POST', wakes[index]!, {}));
  const ends: number[] = [];
  for (const company of staff.keys())
    ends.push(...(await until(() => finishedRuns(vigil, company, AGENTS_EACH, startedAtMs), 200)));
  figures['One run of every agent, ms'] = Math.max(...ends) - startedAtMs;
  figures['Verifying every chain, ms'] = await timeMs(async () => {
    if (!(await vigil.call<{ whole: boolean }>('GET', '/audit/verification')).whole)
      throw new Error('A chain is broken.');
  });
  return figures;
}

export async function benchScale(): Promise<void> {
  const [usual, large] = [await measureAt(1), await measureAt(10)];
  for (const [figure, value] of Object.entries(large))
    report(`At ten times the size: ${figure}`, value, ['usual size', usual[figure]!]);
}
