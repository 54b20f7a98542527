import { lchownSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';

/** Who Postgres runs as. Empty means ourselves; it spreads into the options of `spawn`. */
export type Account = { uid: number; gid: number } | { uid?: never; gid?: never };

const NOBODY = { uid: 65_534, gid: 65_534 };

/** Postgres refuses to run as root, so root lends it the cluster's owner, `postgres` or `nobody`. */
export function accountFor(clusterDir: string): Account {
  if (process.getuid?.() !== 0) return {};
  const cluster = statSync(clusterDir, { throwIfNoEntry: false });
  if (cluster && cluster.uid !== 0) return { uid: cluster.uid, gid: cluster.gid };
  const entry = /^postgres:[^:]*:(\d+):(\d+):/m.exec(readFileSync('/etc/passwd', 'utf8'));
  return entry ? { uid: Number(entry[1]), gid: Number(entry[2]) } : NOBODY;
}

/** Gives the account a folder that root made or copied. */
export function handOver(folder: string, { uid, gid }: Account): void {
  if (uid === undefined || statSync(folder).uid === uid) return;
  for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    lchownSync(path.join(folder, name), uid, gid);
  }
  // Last, so that an interrupted hand-over is done again.
  lchownSync(folder, uid, gid);
}
