import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { newRepository } from '#base/git/repository.fixtures.ts';
import { useInstance } from '#testing/instance.ts';
import { temporaryFolder } from '#testing/processes.ts';
import { newCompany, newPerson, query, refusal } from '../company.fixtures.ts';
import { cleanWorkspaces } from './clean-up.ts';
import { folderOf, workOn } from './workspaces.fixtures.ts';

const vigil = useInstance();

test('each ticket has a folder of its own, which a successor inherits and a later repository leaves alone', async () => {
  const company = await newCompany(vigil);
  const [one, two] = [
    await company.post('/tickets', { title: 'One' }),
    await company.post('/tickets', { title: 'Two' }),
  ];
  await workOn(company, one, 'echo "$VIGIL_TICKET_ID" > draft; echo private > ~/own');
  expect((await workOn(company, two, 'ls -A | wc -l')).summary).toBe('0');
  await company.put('/repository', { url: (await newRepository({ a: '' })).folder });
  expect((await workOn(company, one, 'test ! -e ~/own; test ! -e a; cat draft')).summary).toBe(one.id);
  expect(await company.get(`/tickets/${one.id}/workspace`)).toEqual({
    repository: null,
    hasOwnRepository: false,
    branch: null,
    hasFiles: true,
  });

  await query(vigil, `update tickets set status = 'done', updated_at = now() - interval '8 days'`);
  await cleanWorkspaces(vigil.instance.core);
  expect([one, two].map((ticket) => existsSync(folderOf(vigil, company, ticket)))).toEqual([true, false]);
});

test('members read its files, and nothing outside it', async () => {
  const company = await newCompany(vigil);
  const ticket = await company.post('/tickets', { title: 'Write' });
  const outside = temporaryFolder();
  writeFileSync(path.join(outside, 'private'), 'not for the page');
  await workOn(
    company,
    ticket,
    `mkdir out many; printf 'a\\0b' > 'out/é &.bin'; ln -s ${outside} away; ln -s ${outside}/private link; mkfifo pipe
    truncate -s 10000001 big; cd many; seq 1001 | xargs touch`,
  );
  const { api } = await newPerson(vigil, company);
  const at = (route: string, place: string) =>
    `/tickets/${ticket.id}/workspace/${route}?path=${encodeURIComponent(place)}`;
  expect((await api.get(at('files', ''))).entries.map(({ name, kind }: any) => `${kind} ${name}`)).toEqual([
    'folder many',
    'folder out',
    'link away',
    'file big',
    'link link',
    'other pipe',
  ]);
  expect(await api.get(at('file', 'out/é &.bin'))).toEqual({ name: 'é &.bin', base64: btoa('a\0b') });
  expect(await api.get(at('files', 'many'))).toMatchObject({ entries: { length: 1_000 }, isComplete: false });
  for (const [route, place, status, words] of [
    ['file', 'link', 404, 'Links are not followed'],
    ['file', 'away/private', 404, 'Links are not followed'],
    ['files', 'away', 404, 'Links are not followed'],
    ['file', 'absent', 404, 'no such file'],
    ['files', '..', 400, 'inside the workspace'],
    ['file', `${outside}/private`, 400, 'inside the workspace'],
    ['file', 'pipe', 400, 'not an ordinary file'],
    ['file', 'out', 400, 'not an ordinary file'],
    ['files', 'big', 400, 'not a folder'],
    ['file', 'big', 413, '10 MB'],
  ] as const)
    expect(await api.send('GET', at(route, place)), place).toEqual(refusal(status, words));

  const stranger = await newCompany(vigil);
  const workspace = `/tickets/${ticket.id}/workspace`;
  for (const route of ['', '/files', '/file?path=big', '/bundle'])
    expect(await stranger.send('GET', workspace + route)).toEqual(refusal(404, 'no such ticket'));
  expect(await stranger.send('DELETE', workspace)).toEqual(refusal(404, 'no such ticket'));
  expect(await api.send('DELETE', workspace)).toEqual(refusal(403));
  await company.send('DELETE', workspace);
  expect([folderOf(vigil, company, ticket), `${outside}/private`].map(existsSync)).toEqual([false, true]);
});
