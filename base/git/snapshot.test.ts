import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { readAddress } from './address.ts';
import { newRepository, serveRepository } from './repository.fixtures.ts';
import { withSnapshot } from './snapshot.ts';

const operator = { ownNetwork: true };
const loopback = async () => [{ address: '127.0.0.1', family: 4 }];
const fetched = (url: string, reach: Parameters<typeof withSnapshot>[1] = operator) =>
  withSnapshot(url, reach, async (snapshot) => ({
    ...snapshot,
    first: (await snapshot.entries[0]!.read()).toString(),
  }));

test.each([
  [' https://github.com/a/b/ ', 'https://github.com/a/b', ''],
  ['github.com/a/b?tab=readme-ov-file#readme', 'https://github.com/a/b', ''],
  ['git@github.com:a/b.git', 'https://github.com/a/b.git', ''],
  ['git+https://github.com/a/b.git#v1.2', 'https://github.com/a/b.git', 'v1.2'],
  ['https://github.com/a/b/tree/main/src/my%20skill', 'https://github.com/a/b', 'main/src/my skill'],
  ['https://github.com/a/tree/blob/main/SKILL.md#L3', 'https://github.com/a/tree', 'main/SKILL.md'],
  ['https://gitlab.com/a/group/b/-/tree/main/x?ref_type=heads', 'https://gitlab.com/a/group/b.git', 'main/x'],
  ['https://codeberg.org/a/b/src/branch/main/x', 'https://codeberg.org/a/b', 'main/x'],
  ['/srv/git/src/tools#main', '/srv/git/src/tools', 'main'],
])('%s is read as a repository and a place in it', (pasted, repository, place) => {
  expect(readAddress(pasted)).toEqual({ repository, place });
});

test('an address names the default branch, a branch with a slash, a tag or an old commit', async () => {
  const repository = await newRepository({ 'a.txt': 'one', 'b/run.sh': 'true', link: { linkTo: 'a.txt' } });
  await repository.git('tag', '-am', 'First', 'v1');
  const second = await repository.commit({ 'a.txt': 'two' });
  await repository.git('branch', 'try/it');
  const third = await repository.commit({ 'a.txt': 'three' });
  const { url } = await serveRepository(repository);

  expect(await fetched(url)).toMatchObject({
    ...{ commit: third, path: '', first: 'three' },
    entries: [
      { path: 'a.txt', kind: 'file', bytes: 5 },
      { path: 'b/run.sh', kind: 'executable' },
      { path: 'link', kind: 'link' },
    ],
  });
  expect(await fetched(`${url}/tree/try/it/b`)).toMatchObject({ commit: second, path: 'b', first: 'two' });
  expect(await fetched(`${url}#v1`)).toMatchObject({ commit: repository.first, first: 'one' });
  expect(await fetched(`${url}/tree/${repository.first}/b`)).toMatchObject({ path: 'b', first: 'one' });
  expect(await fetched(`file://${repository.folder}`)).toMatchObject({ commit: third });
  await expect(fetched(`${url}#nope`)).rejects.toThrow('no branch or tag "nope"');
});

test('git goes to the address that was checked, and follows no redirect', async () => {
  const { port, url, requests } = await serveRepository(await newRepository({ 'a.txt': 'one' }));
  // No resolver knows this name, so git can only have used the checked address.
  const named = await fetched(`http://git.invalid:${port}/team/tools`, { ...operator, resolve: loopback });
  expect(named.first).toBe('one');

  requests.length = 0;
  await expect(fetched(url.replace('/team', '/moved'))).rejects.toThrow('301');
  expect(requests).toEqual(['/moved/tools/info/refs']);
});

test('only the operator reaches this machine, and nobody another protocol', async () => {
  const repository = await newRepository({ 'a.txt': 'one' });
  const { port, url, requests } = await serveRepository(repository);
  const others = { ownNetwork: false, resolve: loopback };
  for (const [address, reach, words] of [
    [repository.folder, others, 'operator'],
    [`file://${repository.folder}`, others, 'operator'],
    [url, others, 'https://'],
    [url.replace('http', 'https'), others, 'private network'],
    [`https://git.example.com:${port}/team/tools`, others, 'private network'],
    [url.replace('//', '//me:secret@'), operator, 'password'],
    [url.replace('http', 'git'), operator, 'https://'],
    ['ext::true', operator, 'https://'],
    ['--upload-pack=true', operator, 'https://'],
  ] as const) {
    await expect(fetched(address, reach), address).rejects.toThrow(words);
  }
  expect(requests).toEqual([]);
});

test('a commit past the size limit is refused', async () => {
  const { folder } = await newRepository({ 'noise.bin': randomBytes(200_000) });
  await expect(fetched(folder, { ...operator, bytesMax: 100_000 })).rejects.toThrow('over 0.1 MB');
});
