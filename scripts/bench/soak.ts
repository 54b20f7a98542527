import { setTimeout as sleep } from 'node:timers/promises';
import { connectApart } from '#base/database/long-transaction.ts';
import type { InstanceStatus } from '#core/instance/status.ts';
import { loadBundled } from '#core/templates/sources.ts';
import { BuiltVigil } from './built-vigil.ts';
import { median, ownMiB, treeMiB } from './measures.ts';

const MINUTES = 30;
const ROW_MINUTES = 5;
const SAMPLE_SECONDS = 10;
const SPEED = 600;

/** The whole fund on practice markets, with a person who approves every order. */
export async function benchSoak(): Promise<void> {
  await using stack = new AsyncDisposableStack();
  const vigil = stack.use(new BuiltVigil());
  await vigil.start();
  const fund = await loadBundled('prediction-market-fund');
  const company = await vigil.import({ ...fund, desk: { ...(fund.desk as object), speed: SPEED } });
  const client = stack.adopt(await connectApart(vigil.databaseUrl), (open) => open.end());
  const count = async (rows: string): Promise<number> =>
    (await client.query<{ count: number }>(`select count(*)::int from ${rows}`)).rows[0]!.count;

  async function sample(): Promise<number[]> {
    for (const endMs = Date.now() + SAMPLE_SECONDS * 1_000; Date.now() < endMs; await sleep(500)) {
      const { items } = await vigil.call<{ items: { id: string }[] }>(
        'GET',
        `${company}/approvals?status=pending`,
      );
      // One may lapse first.
      for (const { id } of items) await vigil.post(`${company}/approvals/${id}/approve`, {});
    }
    const { queues } = await vigil.call<InstanceStatus>('GET', '/status');
    const waiting = queues.reduce((sum, queue) => sum + queue.waiting, 0);
    return [
      ownMiB(vigil.pid),
      treeMiB(vigil.pid),
      await count("pg_stat_activity where backend_type = 'client backend'"),
      waiting,
    ];
  }

  console.log(
    'minute, Vigil MiB, with Postgres MiB, most connections, most agents waiting, runs, fills, desk clock',
  );
  for (let minute = ROW_MINUTES; minute <= MINUTES; minute += ROW_MINUTES) {
    const samples: number[][] = [];
    while (samples.length < (ROW_MINUTES * 60) / SAMPLE_SECONDS) samples.push(await sample());
    const column = (index: number): number[] => samples.map((each) => each[index]!);
    const { clock } = await vigil.call<{ clock: string }>('GET', `${company}/desk`);
    const levels = [median(column(0)), median(column(1)), Math.max(...column(2)), Math.max(...column(3))].map(
      Math.round,
    );
    console.log([minute, ...levels, await count('runs'), await count('fills'), clock].join(', '));
  }
}
