import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { runGit } from '#base/git/run-git.ts';
import type { Checkout } from './checkout.ts';
import { makeFolder, removeFolder } from './folders.ts';
import { borrowFrom, branchOf } from './repository.ts';

const COMMITS_MAX = 100;
const FILES_MAX = 500;
const PATCH_BYTES_MAX = 200_000;

const lines = z.int().nullable().describe('Null for a file that is binary or over 1 MB.');

export const changesSchema = z.object({
  commitCount: z.int(),
  commits: z
    .array(z.object({ hash: z.string(), author: z.string(), subject: z.string() }))
    .describe(`The newest ${COMMITS_MAX}.`),
  fileCount: z.int(),
  files: z
    .array(z.object({ path: z.string(), added: lines, removed: lines }))
    .describe(`The first ${FILES_MAX}.`),
  patch: z.string().nullable().describe(`Null when it is over ${PATCH_BYTES_MAX} bytes.`),
});

export type Changes = z.output<typeof changesSchema>;

async function describe(cwd: string, base: string, head: string): Promise<Changes> {
  const git = async (...args: string[]): Promise<string> =>
    (
      await runGit(args, { cwd, config: { 'core.bigFileThreshold': '1m', 'core.quotePath': 'false' } })
    ).toString();
  const records = (printed: string): string[] => printed.split('\0').filter((record) => record !== '');
  const short = (text = '', lengthMax = 200): string => text.slice(0, lengthMax).toWellFormed();
  const count = (figure?: string): number | null => (figure === '-' ? null : Number(figure));

  const range = `${base}..${head}`;
  const [commitCount, log, numbers, patch] = await Promise.all([
    git('rev-list', '--count', range),
    git('log', '-z', `--max-count=${COMMITS_MAX}`, '--format=%H%n%an%n%s', range),
    git('diff', '-z', '--numstat', '--no-renames', base, head),
    // One too large to read at all must not keep the work from being saved.
    git('diff', base, head).catch(() => null),
  ]);
  const files = records(numbers);
  return {
    commitCount: Number(commitCount),
    commits: records(log).map((record) => {
      const [hash, author, subject] = record.split('\n');
      return { hash: short(hash), author: short(author), subject: short(subject) };
    }),
    fileCount: files.length,
    files: files.slice(0, FILES_MAX).map((record) => {
      const [added, removed, ...name] = record.split('\t');
      return { path: short(name.join('\t'), 1_000), added: count(added), removed: count(removed) };
    }),
    patch:
      patch === null || Buffer.byteLength(patch) > PATCH_BYTES_MAX ? null : patch.replaceAll('\0', '\uFFFD'),
  };
}

/**
 * Reads a bundle that confined code made into a fresh repository, and works out the rest there. So what a person
 * is shown is what they download, whatever the agent has done to its own repository's settings.
 */
export async function examineBundle(
  { folder, store, base, ticketId }: Checkout,
  head: string,
  given: Buffer,
): Promise<{ bundle: Buffer; changes: Changes }> {
  const cwd = path.join(folder, 'examined');
  await removeFolder(cwd);
  try {
    await borrowFrom(store, makeFolder(cwd));
    await writeFile(path.join(cwd, 'given.bundle'), given);
    // `fetch` would also take a file that only points to another repository.
    await runGit(['bundle', 'unbundle', 'given.bundle'], { cwd });
    const branch = `refs/heads/${branchOf(ticketId)}`;
    await runGit(['update-ref', branch, head], { cwd });
    const bundle = await runGit(['bundle', 'create', '--quiet', '-', branch, `^${base}`], { cwd });
    return { bundle, changes: await describe(cwd, base, head) };
  } finally {
    await removeFolder(cwd);
  }
}
