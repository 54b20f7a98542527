import { realpath, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { sql } from 'kysely';
import { isWithin } from '#base/confinement/trace-path.ts';
import { sha256Hex } from '#base/crypto/hash.ts';
import type { Db } from '#base/database/database.ts';
import { Refusal } from '#base/errors.ts';
import { reachRemote, type Remote } from '#base/git/remote.ts';
import { runGit } from '#base/git/run-git.ts';
import { makeFolder, type TicketKey } from './folders.ts';
import { inTurn } from './holds.ts';

export interface Source {
  readonly url: string;
  /** Null for the repository's default. */
  readonly branch: string | null;
  /** The operator set it, so it may be a folder or a private address. */
  readonly ownNetwork: boolean;
}

export const branchOf = (ticketId: string): string => `vigil/${ticketId}`;

const refOf = ({ branch }: Source): string => (branch === null ? 'HEAD' : `refs/heads/${branch}`);

/** The ticket's own, else that of the nearest ticket above it, else the company's. */
export async function repositoryFor(
  db: Db,
  { companyId, ticketId }: TicketKey,
): Promise<{ source: Source; subjectId: string } | undefined> {
  const { rows } = await sql<{ source: Source; subjectId: string }>`
    with recursive line (id, parent_id, height) as (
      select id, parent_id, 0 from tickets where id = ${ticketId}
      union all
      select tickets.id, tickets.parent_id, height + 1 from tickets join line on tickets.id = line.parent_id
    )
    select source, subject_id from repositories left join line on line.id = subject_id
    where company_id = ${companyId} and (ticket_id is null or line.id is not null)
    order by height nulls last limit 1`.execute(db);
  return rows[0];
}

async function reach(dataDir: string, source: Source): Promise<Remote> {
  const remote = await reachRemote(source.url, source);
  if (!path.isAbsolute(remote.url)) return remote;
  const folder = await realpath(remote.url).catch(() => {
    throw new Refusal('invalid_input', `The folder ${remote.url} does not exist.`);
  });
  if (!isWithin(folder, [await realpath(dataDir)])) return remote;
  throw new Refusal('invalid_input', 'A repository cannot lie in the data directory, where agents write.');
}

/** Throws unless the repository answers and has the branch. */
export async function checkSource(dataDir: string, source: Source): Promise<void> {
  const { url, config } = await reach(dataDir, source);
  const listed = await runGit(['ls-remote', '--', url, refOf(source)], { cwd: '/', config });
  if (listed.toString().includes(`\t${refOf(source)}\n`)) return;
  const lack = source.branch === null ? 'default branch with a commit' : `branch ${source.branch}`;
  throw new Refusal('invalid_input', `The repository has no ${lack}.`);
}

/** Vigil's copy of a repository's history. Tickets borrow its objects, and cannot write to it. */
export const storeFolder = (dataDir: string, companyId: string, { url }: Source): string =>
  makeFolder(path.join(dataDir, 'repositories', companyId, sha256Hex(url).slice(0, 32)));

/** Makes an empty repository that can read all of the store's commits. */
export async function borrowFrom(store: string, folder: string): Promise<void> {
  await runGit(['init', '--quiet', '--bare', '--template='], { cwd: folder });
  const objects = path.join(folder, 'objects');
  // Relative, so that the data directory can be moved.
  const borrowed = path.relative(objects, path.join(store, 'objects'));
  await writeFile(path.join(objects, 'info', 'alternates'), `${borrowed}\n`);
}

/** Brings the commit that a ticket starts from into the store: `pinned`, or the tip of the source's branch. */
export function fetchBase(
  dataDir: string,
  { companyId, ticketId }: TicketKey,
  source: Source,
  { pinned, signal }: { pinned: string | undefined; signal: AbortSignal },
): Promise<string> {
  const cwd = storeFolder(dataDir, companyId, source);
  const kept = `refs/tickets/${ticketId}`;
  const findCommit = (name: string): Promise<string | undefined> =>
    runGit(['rev-parse', '--verify', `${name}^{commit}`], { cwd }).then(
      (printed) => printed.toString().trim(),
      () => undefined,
    );
  return inTurn(cwd, async () => {
    await runGit(['init', '--quiet', '--bare', '--template='], { cwd });
    if (pinned !== undefined && (await findCommit(pinned))) return pinned;
    const { url, config } = await reach(dataDir, source);
    // Pruning would take objects from under the tickets that borrow them.
    const flags = ['--quiet', '--no-tags', '--no-auto-gc', '--no-recurse-submodules'];
    await runGit(['fetch', ...flags, '--', url, `+${refOf(source)}:${kept}`], { cwd, config, signal });
    const base = await findCommit(pinned ?? kept);
    if (base) return base;
    throw new Refusal(
      'conflict',
      pinned === undefined
        ? 'The repository is a shallow clone, and a workspace needs its whole history.'
        : `The repository no longer has ${pinned}, the commit that this ticket started from.`,
    );
  });
}
