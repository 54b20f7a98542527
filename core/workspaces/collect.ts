import path from 'node:path';
import type { Readable } from 'node:stream';
import { findExecutable } from '#base/confinement/find-executable.ts';
import { spawnConfined } from '#base/confinement/index.ts';
import { foldersOf, identityOf, type Author, type Checkout } from './checkout.ts';
import { follow } from './output.ts';
import { branchOf } from './repository.ts';

const BUNDLE_BYTES_MAX = 10_000_000;
const TIMEOUT_MS = 60_000;

// Prints the branch's head, whether it holds all of the work, and a bundle when it has anything new.
const SCRIPT = `set -e
program=$1 branch=refs/heads/$2 base=$3 saved=$4
git() { "$program" -c core.hooksPath=/dev/null -c core.fsmonitor=false -c commit.gpgSign=false -c gc.auto=0 "$@"; }
# A run that was killed may have left these.
rm -f "$GIT_DIR/index.lock" "$GIT_DIR/HEAD.lock" "$GIT_DIR/../../$branch.lock"
git rev-parse --quiet --verify "$branch" >/dev/null || git update-ref "$branch" HEAD
midway=
for state in MERGE_HEAD CHERRY_PICK_HEAD REVERT_HEAD rebase-merge rebase-apply; do
  if [ -e "$GIT_DIR/$state" ]; then midway=yes; fi
done
# An agent may have gone on to a branch of its own.
if [ -z "$midway" ] && git merge-base --is-ancestor "$branch" HEAD; then
  git add --all
  git diff --cached --quiet || git commit --quiet --message 'Keep what was left uncommitted'
  git update-ref "$branch" HEAD
fi >&2
head=$(git rev-parse --verify "$branch")
left=$(git status --porcelain --untracked-files=normal; git rev-list --max-count=1 --all --not "$branch" "$base")
nested=$(git diff-tree -r "$base" "$head" | grep '^:000000 160000' || true)
if [ -z "$midway$left$nested" ]; then echo "$head whole"; else echo "$head partial"; fi
if [ "$head" != "$saved" ] && [ "$head" != "$base" ]; then git bundle create --quiet - "$branch" "^$base"; fi`;

export interface Collected {
  readonly head: string;
  /** Nothing was left outside the branch, but for ignored files. */
  readonly isWhole: boolean;
  readonly bundle: Buffer;
}

async function readAtMost(stream: Readable, bytesMax: number): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > bytesMax) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/**
 * Commits what a run left, and packs its branch. The agent's hooks and settings can name programs for git to run, so
 * this is confined like the agent, with no token and no network, and what it prints is only a claim.
 */
export async function collect(
  dataDir: string,
  checkout: Checkout,
  savedHead: string,
  author: Author,
): Promise<Collected> {
  const { folder, ticketId, base } = checkout;
  const workspace = path.join(folder, 'work');
  const tree = await spawnConfined({
    command: '/bin/sh',
    args: ['-c', SCRIPT, 'collect', findExecutable('git') ?? 'git', branchOf(ticketId), base, savedHead],
    env: {
      ...identityOf(author),
      GIT_DIR: path.join(folder, 'git', 'worktrees', 'work'),
      GIT_WORK_TREE: workspace,
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_CONFIG_GLOBAL: '/dev/null',
    },
    workspace,
    home: '/nonexistent',
    ...foldersOf(checkout),
    hiddenPaths: [dataDir],
  });
  tree.stdin.end();
  const deadline = setTimeout(tree.kill, TIMEOUT_MS);
  const [printed, complaint, { code }] = await Promise.all([
    readAtMost(tree.stdout, BUNDLE_BYTES_MAX),
    follow(tree.stderr, 'err', { append() {}, isFull: true }),
    tree.exited.finally(() => clearTimeout(deadline)),
  ]);
  if (!printed) throw new Error(`Its commits take more than ${BUNDLE_BYTES_MAX / 1e6} MB.`);
  const claim = /^([0-9a-f]{40}) (whole|partial)\n/.exec(printed.toString('latin1', 0, 60));
  if (code !== 0 || !claim) throw new Error(complaint || 'Git took too long, or gave no reason.');
  return { head: claim[1]!, isWhole: claim[2] === 'whole', bundle: printed.subarray(claim[0].length) };
}
