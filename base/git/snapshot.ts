import { mkdtemp, readdir, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Refusal } from '../errors.ts';
import { readAddress } from './address.ts';
import { reachRemote, type Reach, type Remote } from './remote.ts';
import { runGit } from './run-git.ts';

const DOWNLOAD_BYTES_MAX = 100_000_000;
const SIZE_CHECK_MS = 100;
const AT_ONCE_MAX = 4;
const COMMIT = /^[0-9a-f]{40}(?=\/|$)/;

export interface TreeEntry {
  readonly path: string;
  readonly kind: 'file' | 'executable' | 'link' | 'submodule';
  readonly bytes: number;
  readonly read: () => Promise<Buffer>;
}

/** One commit of a repository. Nothing is checked out, so none of its links or filters has any effect. */
export interface Snapshot {
  readonly repository: string;
  readonly commit: string;
  /** The file or folder that the address named, or '' for the whole. */
  readonly path: string;
  readonly entries: readonly TreeEntry[];
}

const kinds: Record<string, TreeEntry['kind']> = {
  100755: 'executable',
  120000: 'link',
  160000: 'submodule',
};
let underWay = 0;

async function findRef(
  { url, config }: Remote,
  place: string,
  cwd: string,
): Promise<[ref: string, path: string]> {
  if (place === '') return ['HEAD', ''];
  const commit = COMMIT.exec(place)?.[0];
  if (commit) return [commit, place.slice(commit.length + 1)];

  const listed = await runGit(['ls-remote', '--heads', '--tags', '--refs', '--', url], { cwd, config });
  for (const [, ref, name] of `${listed.toString()}\tHEAD`.matchAll(/\t((?:refs\/\w+\/)?(.+))$/gm)) {
    if (`${place}/`.startsWith(`${name}/`)) return [ref!, place.slice(name!.length + 1)];
  }
  const named = JSON.stringify(place.split('/')[0]!.slice(0, 100));
  throw new Refusal(
    'invalid_input',
    `The repository has no branch or tag ${named}. A commit needs its full id.`,
  );
}

async function bytesIn(folder: string): Promise<number> {
  let bytes = 0;
  for (const name of await readdir(folder)) bytes += (await stat(path.join(folder, name))).size;
  return bytes;
}

async function download({ url, config }: Remote, ref: string, cwd: string, bytesMax: number): Promise<void> {
  const tooLarge = new AbortController();
  const checkSize = async (): Promise<void> => {
    // Git renames files while they are counted.
    if ((await bytesIn(path.join(cwd, 'objects/pack')).catch(() => 0)) > bytesMax)
      tooLarge.abort(new Refusal('too_large', `The repository's commit is over ${bytesMax / 1e6} MB.`));
  };
  using stack = new DisposableStack();
  stack.use(setInterval(() => void checkSize(), SIZE_CHECK_MS));
  await runGit(['fetch', '--quiet', '--depth=1', '--no-tags', '--no-auto-gc', '--keep', '--', url, ref], {
    cwd,
    config,
    signal: tooLarge.signal,
  });
  await checkSize();
  tooLarge.signal.throwIfAborted();
}

async function entriesOf(commit: string, cwd: string): Promise<TreeEntry[]> {
  const listed = await runGit(['ls-tree', '-r', '-l', '-z', commit], { cwd });
  return [...listed.toString().matchAll(/(\d+) \w+ (\w+) +(\S+)\t([^\0]*)\0/g)].map(
    ([, mode, id, bytes, name]) => ({
      path: name!,
      kind: kinds[mode!] ?? 'file',
      bytes: Number(bytes) || 0,
      read: () => runGit(['cat-file', 'blob', id!], { cwd }),
    }),
  );
}

/** Fetches the commit that a pasted address names. Its files can be read until `use` returns. */
export async function withSnapshot<Result>(
  pasted: string,
  { bytesMax = DOWNLOAD_BYTES_MAX, ...reach }: Reach & { readonly bytesMax?: number },
  use: (snapshot: Snapshot) => Promise<Result>,
): Promise<Result> {
  if (underWay >= AT_ONCE_MAX)
    throw new Refusal(
      'too_many',
      `${AT_ONCE_MAX} repositories are being fetched already. Try again shortly.`,
    );
  await using stack = new AsyncDisposableStack();
  underWay++;
  stack.defer(() => void underWay--);

  const { repository, place } = readAddress(pasted);
  const remote = await reachRemote(repository, reach);
  const cwd = stack.adopt(await mkdtemp(path.join(tmpdir(), 'vigil-git-')), (made) =>
    rm(made, { recursive: true, force: true, maxRetries: 3 }),
  );
  await runGit(['init', '--quiet', '--bare', '--template='], { cwd });
  const [ref, within] = await findRef(remote, place, cwd);
  await download(remote, ref, cwd, bytesMax);
  const commit = (await runGit(['rev-parse', 'FETCH_HEAD^{commit}'], { cwd })).toString().trim();
  return await use({ repository: remote.url, commit, path: within, entries: await entriesOf(commit, cwd) });
}
