import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { newRepository, serveRepository } from '#base/git/repository.fixtures.ts';
import { useInstance } from '#testing/instance.ts';
import { describeNeeding } from '#testing/needs.ts';
import { temporaryFolder } from '#testing/processes.ts';
import { auditOf, hirePuppet, newCompany, newPerson, nextRun, query, refusal } from '../company.fixtures.ts';
import { readMark, writeMark } from './checkout.ts';
import { cleanWorkspaces } from './clean-up.ts';
import { changedWorkspace } from './results.ts';
import { runInWorkspace } from './run-in-workspace.ts';
import { branchAfter, fetchWork, folderOf, workOn } from './workspaces.fixtures.ts';

const vigil = useInstance();

async function setUp() {
  const company = await newCompany(vigil);
  const repository = await newRepository({ 'README.md': 'Hello\n', '.gitignore': 'built\n' });
  await company.put('/repository', { url: repository.folder });
  const newTicket = (fields = {}) => company.post('/tickets', { title: 'Build', ...fields });
  return { company, repository, newTicket, ticket: await newTicket() };
}

test("work is committed under each agent's name, carried on by a successor, and fetched by a person", async () => {
  const { company, repository, ticket } = await setUp();
  const script = `git branch --show-current; git worktree list | wc -l; grep -c "$(git branch --show-current)" "$VIGIL_BRIEFING"
    echo one > a.txt; git add .; git commit -qm 'Add a'; echo World >> README.md; echo junk > built`;
  const first = await workOn(company, ticket, script, { name: 'Ada' });
  expect(first.lines.slice(-3)).toEqual([`vigil/${ticket.id}`, '2', '1']);
  expect(await changedWorkspace(vigil.instance.core.db, first.id)).toBe(true);

  const branch = await branchAfter(
    company,
    ticket,
    'test -e built; echo two >> a.txt; git commit -qam More',
    'Bo',
  );
  expect(branch).toMatchObject({
    base: repository.first,
    problem: null,
    changes: {
      commitCount: 3,
      commits: [
        { author: 'Bo', subject: 'More' },
        { author: 'Ada', subject: 'Keep what was left uncommitted' },
        { author: 'Ada', subject: 'Add a' },
      ],
      files: [
        { path: 'README.md', added: 1, removed: 0 },
        { path: 'a.txt', added: 2, removed: 0 },
      ],
      patch: expect.stringContaining('+World'),
    },
  });
  const idle = await workOn(company, ticket, 'true');
  expect(await changedWorkspace(vigil.instance.core.db, idle.id)).toBe(false);
  expect(await auditOf(company, 'workspaces.save')).toMatchObject([
    { actor: { name: 'Ada' }, cause: `run:${first.id}` },
    { actor: { name: 'Bo' }, data: { head: branch.head } },
  ]);

  expect(await repository.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
  await repository.git('merge', await fetchWork(company, ticket, repository));
  expect(await repository.git('rev-parse', 'HEAD')).toBe(branch.head);
  expect(readFileSync(path.join(repository.folder, 'a.txt'), 'utf8')).toBe('one\ntwo\n');

  const key = { companyId: company.companyId!, ticketId: ticket.id };
  const check = { command: 'sh', args: ['-c', 'git log -1 --format=%s; echo ${VIGIL_TOKEN-none}; exit 4'] };
  expect(
    await runInWorkspace(vigil.instance.core, key, { ...check, signal: new AbortController().signal }),
  ).toEqual({
    code: 4,
    output: expect.stringMatching(/More\nnone\n$/),
  });
});

test("a ticket starts from its own repository, else its parent's, else the company's, as it then is", async () => {
  const { company, repository, newTicket, ticket } = await setUp();
  const other = await newRepository({ other: '' });
  await other.git('switch', '-qc', 'next/up');
  const next = await other.commit({ next: '' });
  await other.git('switch', '-q', 'main');
  await company.put(`/tickets/${ticket.id}/repository`, {
    url: (await serveRepository(other)).url,
    branch: 'next/up',
  });
  const child = await newTicket({ parentId: ticket.id });
  expect((await branchAfter(company, child, 'test -e next')).base).toBe(next);

  const later = await repository.commit({ later: '' });
  expect((await branchAfter(company, await newTicket(), 'test -e later')).base).toBe(later);

  const set = await company.send('PUT', `/tickets/${child.id}/repository`, { url: repository.folder });
  expect(set).toEqual(refusal(409, 'has begun'));
  expect((await company.send('DELETE', `/tickets/${ticket.id}/repository`)).status).toBe(200);
  expect((await company.get(`/tickets/${child.id}/workspace`)).repository.branch).toBe('next/up');
  expect((await company.get(`/tickets/${ticket.id}/workspace`)).repository.url).toBe(repository.folder);
});

test('a repository that is not fit, or not theirs to set, is refused with its cause', async () => {
  const { company, repository } = await setUp();
  const owner = (await newPerson(vigil, company, 'owner')).api;
  const trader = (await newPerson(vigil, company, 'trader')).api;
  const served = await serveRepository(repository);
  const foreign = await (await newCompany(vigil)).post('/tickets', { title: 'Theirs' });
  const url = repository.folder;
  for (const [by, body, status, words] of [
    [trader, { url }, 403, 'owner'],
    [owner, { url }, 403, 'operator'],
    [owner, { url: served.url.replace('http', 'https') }, 403, 'private network'],
    [company, { url: served.url.replace('//', '//me:made-up@') }, 403, 'password'],
    [company, { url: 'git@localhost:tools.git' }, 400, 'https://'],
    [company, { url: temporaryFolder() }, 400, 'ls-remote failed'],
    [company, { url: `${url}/none` }, 400, 'does not exist'],
    [company, { url: vigil.dataDir }, 400, 'data directory'],
    [company, { url, branch: 'absent' }, 400, 'no branch absent'],
    [company, { url, branch: '--all' }, 400, 'branch: '],
  ] as const)
    expect(await by.send('PUT', '/repository', body), words).toEqual(refusal(status, words));
  expect(await company.send('PUT', `/tickets/${foreign.id}/repository`, { url })).toEqual(refusal(404));
  expect(served.requests).toEqual([]);
  expect(await company.get('/repository')).toEqual({ repository: { url, branch: null } });
});

test('a repository that has gone fails the run with its cause, and no program starts', async () => {
  const { company, repository, ticket } = await setUp();
  rmSync(repository.folder, { recursive: true });
  expect(await workOn(company, ticket, 'echo Started')).toMatchObject({
    status: 'failed',
    summary: `The ticket's workspace could not be made. The folder ${repository.folder} does not exist.`,
  });
});

test('another machine carries on from the database, and sets aside what it alone has', async () => {
  const { company, repository, ticket } = await setUp();
  const folder = folderOf(vigil, company, ticket);
  await branchAfter(company, ticket, 'echo one > a');
  await repository.commit({ later: '' });
  rmSync(folder, { recursive: true });
  rmSync(path.join(vigil.dataDir, 'repositories', company.companyId!), { recursive: true });
  const branch = await branchAfter(company, ticket, 'test -e a; test ! -e later; echo two > b');
  expect(branch).toMatchObject({ base: repository.first, changes: { fileCount: 2 } });

  writeFileSync(path.join(folder, 'work', 'only-here'), 'mine');
  await writeMark(folder, {
    head: repository.first,
    unsavedBy: { id: ticket.id, name: 'Old', runId: ticket.id },
  });
  const { lines } = await workOn(company, ticket, 'ls');
  expect(lines.slice(-3)).toEqual(['README.md', 'a', 'b']);
  const aside = /is now in (.*)\.$/m.exec(lines.join('\n'))![1]!;
  expect(readFileSync(path.join(aside, 'work', 'only-here'), 'utf8')).toBe('mine');
});

test("what a crash left is saved under its writer's name, past git's stale lock", async () => {
  const { company, ticket } = await setUp();
  const folder = folderOf(vigil, company, ticket);
  const { agentId, id } = await workOn(company, ticket, 'true');
  writeFileSync(path.join(folder, 'work', 'half'), '');
  writeFileSync(path.join(folder, 'git/worktrees/work/index.lock'), '');
  await writeMark(folder, {
    ...(await readMark(folder))!,
    unsavedBy: { id: agentId, name: 'Crashed', runId: id },
  });
  const { changes } = await branchAfter(company, ticket, 'touch rest', '...');
  expect(changes.commits.map(({ author }: any) => author)).toEqual(['Agent', 'Crashed']);
});

test('a successor waits for the worktree, and a workspace in use cannot be discarded', async () => {
  const { company, repository, ticket } = await setUp();
  const agent = await hirePuppet(company, { name: 'Slow' });
  await company.patch(`/tickets/${ticket.id}`, { assigneeId: agent.id });
  const slow = await nextRun(vigil, company, agent);
  expect(await company.send('DELETE', `/tickets/${ticket.id}/workspace`)).toEqual(refusal(409, 'in use'));
  const successor = branchAfter(company, ticket, 'cp late copy', 'Next');
  await company.find('/runs', (run) => run.agentId !== agent.id);
  writeFileSync(path.join(folderOf(vigil, company, ticket), 'work', 'late'), '');
  await slow.finish();
  expect((await successor).changes.commits).toMatchObject([{ author: 'Next' }, { author: 'Slow' }]);

  await company.send('DELETE', `/tickets/${ticket.id}/workspace`);
  expect(await branchAfter(company, ticket, 'test ! -e late')).toMatchObject({
    head: repository.first,
    changes: null,
  });
});

test('clean-up takes only what closed a week ago and is not the only copy', async () => {
  const { company, repository, newTicket } = await setUp();
  const cases = [
    ['git switch -qc mine; touch a', 'done', 8, null, false],
    ['touch a', 'done', 6, null, true],
    ['touch a', 'blocked', 8, null, true],
    ['touch a; git stash -qu', 'done', 8, 'a stash', true],
    ['git init -q in; git -C in commit -q --allow-empty -m x', 'done', 8, 'a nested repository', true],
    ['head -c 11000000 /dev/urandom > big', 'cancelled', 8, 'more than 10 MB', true],
  ] as const;
  const tickets = await Promise.all(
    cases.map(async ([script, status, days, problem]) => {
      const ticket = await newTicket();
      expect((await branchAfter(company, ticket, script)).problem).toEqual(
        problem && expect.stringContaining(problem),
      );
      await query(
        vigil,
        `update tickets set status = '${status}', updated_at = now() - interval '${days} days' where id = '${ticket.id}'`,
      );
      return ticket;
    }),
  );
  mkdirSync(path.join(path.dirname(folderOf(vigil, company, tickets[0])), 'not-a-ticket'));
  await cleanWorkspaces(vigil.instance.core);
  expect(tickets.map((ticket) => existsSync(folderOf(vigil, company, ticket)))).toEqual(
    cases.map((each) => each[4]),
  );
  expect(await repository.git('show', `${await fetchWork(company, tickets[0], repository)}:a`)).toBe('');
}, 60_000);

describeNeeding(['bubblewrap'], 'a confined agent', () => {
  test('cannot have its hooks or settings run outside, or hide a change from the page', async () => {
    const { company, ticket } = await setUp();
    const outside = temporaryFolder();
    const script = `git=$(git rev-parse --git-common-dir); mkdir -p "$git/hooks"
      printf '#!/bin/sh\\ntouch ${outside}/ran; touch "%s/ran"; cat' "$git" > "$git/trap"; chmod +x "$git/trap"
      for hook in pre-commit post-checkout reference-transaction; do cp "$git/trap" "$git/hooks/$hook"; done
      for key in core.fsmonitor diff.external filter.x.clean uploadpack.packObjectsHook; do git config $key "$git/trap"; done
      echo '* filter=x -diff' > .gitattributes; echo Plain to see >> README.md`;
    const { changes } = await branchAfter(company, ticket, script);
    expect(changes.patch).toContain('+Plain to see');
    // The filter did run, in the sandbox.
    expect(existsSync(path.join(folderOf(vigil, company, ticket), 'git', 'ran'))).toBe(true);
    expect(readdirSync(outside)).toEqual([]);
  });

  test('harms neither another ticket, the source, nor its own saved work', async () => {
    const { company, repository, newTicket, ticket } = await setUp();
    const neighbour = await newTicket();
    const kept = await branchAfter(company, neighbour, 'echo mine > mine');
    const saved = await branchAfter(company, ticket, 'touch first');
    const script = `git=$(git rev-parse --git-common-dir); store="$git/objects/$(cat "$git/objects/info/alternates")"
      git for-each-ref --format='%(refname)'
      for place in '${repository.folder}' '${folderOf(vigil, company, neighbour)}' ../mark.json; do test ! -e "$place"; done
      test -d "$store"; if touch "$store/x" 2>/dev/null; then exit 9; fi
      rm -rf "$git"/*`;
    expect(await workOn(company, ticket, script)).toMatchObject({
      status: 'succeeded',
      lines: [`refs/heads/vigil/${ticket.id}`, expect.stringContaining('could not be saved')],
    });
    await fetchWork(company, ticket, repository);
    expect(await repository.git('rev-parse', `vigil/${ticket.id}`)).toBe(saved.head);
    expect((await branchAfter(company, neighbour, 'git fsck; test -e mine')).head).toBe(kept.head);
  });
});
