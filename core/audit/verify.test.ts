import { createHash, randomUUID } from 'node:crypto';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { deriveKeys } from '#base/crypto/keys.ts';
import type { Api } from '#testing/api.ts';
import { useInstance } from '#testing/instance.ts';
import { systemActor } from '../actions/actor.ts';
import { makeChange } from '../actions/change.ts';
import { query, times } from '../company.fixtures.ts';
import { INSTANCE_CHAIN } from './chain.ts';
import { writeCheckpoints } from './checkpoints.ts';
import { verifyAllChains, verifyChain } from './verify.ts';

// The sweeper logs an error for each chain that these tests break.
const vigil = useInstance(() => ({ VIGIL_LOG_LEVEL: 'silent' }));

/** With the triggers off, as a superuser can have them. */
const tamper = (statement: string) => query(vigil, `set session_replication_role = replica; ${statement}`);
const verify = (company: Api) => company.get('/audit/verification');
const broken = (words: string) => ({ whole: false, problem: expect.stringContaining(words) });

async function emptyCompany() {
  return vigil.api.inCompany((await vigil.api.post('/companies', { name: 'Audited' })).id);
}

/** Four entries, all signed. */
async function signedCompany() {
  const company = await emptyCompany();
  await times(3, (index) => company.post('/tickets', { title: `Ticket ${index}` }));
  await writeCheckpoints(vigil.instance.core);
  expect(await verify(company)).toMatchObject({ whole: true, entries: 4, signedThrough: 4 });
  return { company, chain: `chain_id = '${company.companyId}'` };
}

function checkpointFileOf(chainId: string) {
  const folder = path.join(vigil.dataDir, 'audit-checkpoints');
  return path.join(folder, readdirSync(folder)[0]!, `${chainId}.json`);
}

/** The hashes as docs/security.md defines them, from the API's own listing. */
async function documentedHashes(company: Api): Promise<string[]> {
  const sha256 = (...parts: (Buffer | string)[]) =>
    parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest();
  let previous = Buffer.alloc(0);
  return (await company.list('/audit'))
    .toReversed()
    .map(({ seq, at, actor, action, subject, cause, data }) => {
      const fields = [1, company.companyId, at, actor.kind, actor.id, actor.name, action, subject, cause];
      const digest = sha256(JSON.stringify([...fields, JSON.stringify(data)]));
      previous = sha256(previous, Buffer.from(seq.toString(16).padStart(16, '0'), 'hex'), digest);
      return previous.toString('hex');
    });
}

test('concurrent writers make one unbroken chain in the documented format, verifiable all the while', async () => {
  const company = await emptyCompany();
  const [reports] = await Promise.all([
    times(10, () => writeCheckpoints(vigil.instance.core).then(() => verify(company))),
    times(60, (index) => company.post('/tickets', { title: `"Ticket" é ${index}` })),
  ]);
  expect(reports.map(({ problem }) => problem)).toEqual(Array(10).fill(null));
  const entries = (await company.list('/audit')).toReversed();
  expect(entries.map(({ seq }) => seq)).toEqual(Array.from({ length: 61 }, (_, index) => index + 1));
  expect(entries.map(({ hash }) => hash)).toEqual(await documentedHashes(company));
  expect((await vigil.api.get('/audit/verification')).whole).toBe(true);
});

test('a change that cannot be audited is not made', async () => {
  const company = await emptyCompany();
  await query(vigil, `alter table audit_entries add constraint fails check (data not like '%Unauditable%')`);
  expect((await company.send('POST', '/tickets', { title: 'Unauditable' })).status).toBe(500);
  expect(await company.list('/tickets')).toEqual([]);
});

test.for(["update audit_entries set action = 'x'", 'delete from audit_entries', 'truncate audit_entries'])(
  'the database refuses: %s',
  (statement) => expect(query(vigil, statement)).rejects.toThrow('append-only'),
);

describe('verification finds', () => {
  const edits = [
    `chain_id = '${randomUUID()}'`,
    'seq = 9',
    'seq = -2',
    'seq = 9223372036854775807',
    "at = at + interval '1 ms'",
    "at = 'infinity'",
    "actor_kind = 'agent'",
    'actor_id = null',
    "actor_name = 'Nobody'",
    "action = 'tickets.update'",
    "subject = 'ticket:1'",
    "cause = ''",
    "data = data || ' '",
    'hash = sha256(hash)',
  ];

  test('an edit to any column', async () => {
    const columns = await query(
      vigil,
      "select column_name from information_schema.columns where table_name = 'audit_entries'",
    );
    expect(new Set(edits.map((edit) => edit.split(' ')[0]))).toEqual(
      new Set(columns.map((row) => row.column_name)),
    );
    for (const edit of edits) {
      const company = await emptyCompany();
      await times(2, () => company.post('/tickets', { title: 'A' }));
      await tamper(`update audit_entries set ${edit} where chain_id = '${company.companyId}' and seq = 2`);
      expect(await verify(company), edit).toMatchObject(
        broken(/= (-2|922)/.test(edit) ? 'number' : 'Entry 2 '),
      );
    }
    expect((await vigil.api.get('/audit/verification')).whole).toBe(false);
  });

  test('an edit beyond the first thousand entries', async () => {
    const company = await emptyCompany();
    await makeChange(vigil.instance.core, company.companyId, systemActor('Test'), async (change) => {
      for (let count = 0; count < 1_100; count++) change.record('test.note', { subject: `note:${count}` });
    });
    expect(await verify(company)).toMatchObject({ whole: true, entries: 1_101 });
    await tamper(
      `update audit_entries set data = '1' where chain_id = '${company.companyId}' and seq = 1001`,
    );
    expect(await verify(company)).toMatchObject(broken('Entry 1001 has been changed'));
  });

  test.for([1, 3])('that entry %i was removed', async (seq) => {
    const { company, chain } = await signedCompany();
    await tamper(`delete from audit_entries where ${chain} and seq = ${seq}`);
    expect(await verify(company)).toMatchObject(broken(`Entry ${seq} has been removed`));
  });

  test('a head that was moved back', async () => {
    const { company, chain } = await signedCompany();
    await tamper(`update audit_heads set seq = 2 where ${chain}`);
    expect(await verify(company)).toMatchObject(broken("chain's head"));
  });

  test('a trail that was edited and chained again, and signing does not cover it up', async () => {
    const { company, chain } = await signedCompany();
    await tamper(`update audit_entries set data = '{"title":"Forged"}' where ${chain} and seq = 2`);
    const hashes = await documentedHashes(company);
    await tamper(`
      update audit_entries set hash = decode(('{${hashes.join()}}'::text[])[seq], 'hex') where ${chain};
      update audit_heads set hash = decode('${hashes.at(-1)}', 'hex') where ${chain};
      delete from audit_checkpoints where ${chain}`);
    await company.post('/tickets', { title: 'Life goes on' });
    await writeCheckpoints(vigil.instance.core);
    expect(await verify(company)).toMatchObject(broken('rewritten'));
  });

  test.for(['file', 'row'])("a cut tail, when only the checkpoint's %s is left", async (left) => {
    const { company, chain } = await signedCompany();
    await tamper(`delete from audit_entries where ${chain} and seq > 2;
      update audit_heads set (seq, hash) = (select seq, hash from audit_entries where ${chain} and seq = 2) where ${chain};
      delete from audit_checkpoints where ${chain} and ${left === 'file'}`);
    if (left === 'row') rmSync(checkpointFileOf(company.companyId));
    await writeCheckpoints(vigil.instance.core);
    expect(await verify(company)).toMatchObject(broken('ends at entry 2, but had reached 4'));
  });

  test('a forged or damaged checkpoint, and a changed key', async () => {
    const { company, chain } = await signedCompany();
    const withOtherKey = { ...vigil.instance.core, keys: deriveKeys('another key') };
    expect(await verifyChain(withOtherKey, company.companyId)).toMatchObject(broken('not signed'));
    await tamper(`update audit_checkpoints set seq = 3 where ${chain}`);
    expect(await verify(company)).toMatchObject(broken('not signed'));
    writeFileSync(checkpointFileOf(company.companyId), '{');
    expect(await verify(company)).toMatchObject(broken('damaged'));
  });

  test('a chain that was removed with its company and its checkpoints', async () => {
    const { company } = await signedCompany();
    const { companyId } = company;
    const remove = async (chainId: string) => {
      const tables = ['audit_entries', 'audit_heads', 'audit_checkpoints'];
      await tamper(tables.map((table) => `delete from ${table} where chain_id = '${chainId}'`).join(';'));
      rmSync(checkpointFileOf(chainId));
      return (await verifyAllChains(vigil.instance.core)).chains;
    };
    await tamper(`delete from companies where id = '${companyId}'`);
    const removed = (id: string | null) =>
      expect.objectContaining({ companyId: id, ...broken('chain has been removed') });
    expect(await remove(companyId)).toContainEqual(removed(companyId));
    expect(await remove(INSTANCE_CHAIN)).toContainEqual(removed(null));
  });
});
