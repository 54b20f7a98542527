import { hash } from 'node:crypto';
import { sql } from 'kysely';
import { openDatabase } from '#base/database/database.ts';
import { createLog } from '#base/log.ts';
import { BuiltVigil } from './built-vigil.ts';
import { marketAt, mustBeAccepted, openReplayDesk, proposalOf, type Verdict } from './desks.ts';
import { median, perSecond, report } from './measures.ts';

const CALLERS = 64;
const MARKETS = 50;
const PER_ROUND = 3_000;

/** Lock the account, check a limit, add the order and a chained audit row, update the account, commit. */
async function lockingFloor(databaseUrl: string): Promise<number> {
  await using db = openDatabase(databaseUrl, createLog('warn'));
  await sql`create table if not exists bench_account as select 0::bigint as used, '' as hash;
    create table if not exists bench_orders (id serial primary key, terms text);
    create table if not exists bench_audit (id serial primary key, hash text)`.execute(db);
  return await perSecond(PER_ROUND / 3, CALLERS, (index) =>
    db.transaction().execute(async (transaction) => {
      const account = (
        await sql<{ used: number; hash: string }>`select * from bench_account for update`.execute(transaction)
      ).rows[0]!;
      if (account.used > 1e12) throw new Error('Over the limit.');
      const terms = JSON.stringify(proposalOf(marketAt(0), index));
      const link = hash('sha256', account.hash + terms);
      await sql`insert into bench_orders (terms) values (${terms})`.execute(transaction);
      await sql`insert into bench_audit (hash) values (${link})`.execute(transaction);
      await sql`update bench_account set used = used + ${index}, hash = ${link}`.execute(transaction);
    }),
  );
}

/** Every proposal is accepted, so the same seconds also hold its order, its paper fill and its ledger entry. */
export async function benchVerdicts(): Promise<void> {
  await using vigil = new BuiltVigil();
  await vigil.start();
  const company = await openReplayDesk(vigil, MARKETS);
  let sent = 0;
  async function propose(): Promise<void> {
    const index = sent++;
    mustBeAccepted(
      await vigil.post<Verdict>(
        `${company}/proposals`,
        proposalOf(marketAt(index % MARKETS), 1 + Math.floor(index / MARKETS)),
      ),
    );
  }
  const [ours, floors]: [number[], number[]] = [[], []];
  while (ours.length < 3) {
    floors.push(await lockingFloor(vigil.databaseUrl));
    ours.push(await perSecond(PER_ROUND, CALLERS, propose));
  }
  report('Verdicts a second', median(ours), ['a locking transaction each', median(floors)]);
}
