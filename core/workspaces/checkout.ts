import { readFile, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { LocalCommand } from '#base/confinement/index.ts';
import { codeOf, Refusal } from '#base/errors.ts';
import { runGit } from '#base/git/run-git.ts';
import { makeFolder, type TicketKey } from './folders.ts';
import { borrowFrom, branchOf } from './repository.ts';

const MARK_VERSION = 1;

/** A ticket's worktree on this machine. */
export interface Checkout extends TicketKey {
  /** Holds `work`, `git` and the mark. */
  readonly folder: string;
  readonly store: string;
  readonly base: string;
}

export interface Author {
  readonly id: string;
  readonly name: string;
  readonly runId: string;
}

/** How a checkout stands to its branch in the database. Confined code cannot reach it. */
export interface Mark {
  /** The database's head when the two were last the same. */
  readonly head: string;
  /** Who has worked here, from the start of their run until all of that work is in the database. */
  readonly unsavedBy?: Author;
}

export async function readMark(folder: string): Promise<Mark | undefined> {
  const text = await readFile(path.join(folder, 'mark.json'), 'utf8').catch((error: unknown) => {
    if (codeOf(error) !== 'ENOENT') throw error;
  });
  if (text === undefined) return undefined;
  const { version, ...mark } = JSON.parse(text) as Mark & { version: number };
  if (version === MARK_VERSION) return mark;
  throw new Refusal('conflict', `The workspace in ${folder} was made by a newer Vigil.`);
}

export async function writeMark(folder: string, mark: Mark): Promise<void> {
  const draft = path.join(folder, 'mark.draft');
  await writeFile(draft, JSON.stringify({ version: MARK_VERSION, ...mark }), { flush: true });
  await rename(draft, path.join(folder, 'mark.json'));
}

/** What a sandbox needs for git to work in the checkout. */
export function foldersOf({
  folder,
  store,
}: Checkout): Required<Pick<LocalCommand, 'writableFolders' | 'readableFolders'>> {
  return { writableFolders: [path.join(folder, 'git')], readableFolders: [path.join(store, 'objects')] };
}

export function identityOf({ id, name }: Author): Record<string, string> {
  // Git refuses a name that is all punctuation.
  const shown = /[\p{L}\p{N}]/u.test(name) ? name : 'Agent';
  const email = `${id}@agents.vigil.invalid`;
  return {
    GIT_AUTHOR_NAME: shown,
    GIT_AUTHOR_EMAIL: email,
    GIT_COMMITTER_NAME: shown,
    GIT_COMMITTER_EMAIL: email,
  };
}

/**
 * Fills an empty folder. The worktree hangs from a repository of its own, because whoever can commit to a
 * repository can also ruin its other branches. After this, only confined code runs git there.
 */
export async function createCheckout(
  { folder, store, ticketId }: Checkout,
  { head, bundle }: { head: string; bundle: Buffer | null },
): Promise<void> {
  const cwd = makeFolder(path.join(folder, 'git'));
  await borrowFrom(store, cwd);
  if (bundle) {
    const file = path.join(folder, 'saved.bundle');
    await writeFile(file, bundle);
    await runGit(['bundle', 'unbundle', file], { cwd });
  }
  const work = makeFolder(path.join(folder, 'work'));
  await runGit(['worktree', 'add', '--quiet', '--lock', '-b', branchOf(ticketId), work, head], { cwd });
  await writeFile(path.join(work, '.git'), 'gitdir: ../git/worktrees/work\n');
  await writeMark(folder, { head });
}
