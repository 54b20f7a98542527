import { lstat, mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';

const CONVERSATIONS = '.conversations';

/** Within the agent's home. Runs without a ticket share one folder, which each of them empties. */
export const conversationFolder = (ticketId: string | null): string =>
  `${CONVERSATIONS}/${ticketId ?? 'no-ticket'}`;

const remove = (file: string): Promise<void> => rm(file, { recursive: true, force: true });

/** The agent may have left a link in its place, which would lead our writes out of its home. */
async function makeRealFolder(folder: string): Promise<void> {
  if ((await lstat(folder).catch(() => undefined))?.isDirectory()) return;
  await remove(folder);
  await mkdir(folder, { mode: 0o700 });
}

/** Removes the conversations in a home, except those of the given tickets. */
export async function keepConversations(home: string, ticketIds: readonly string[]): Promise<void> {
  const parent = path.join(home, CONVERSATIONS);
  await makeRealFolder(parent);
  const kept = new Set(ticketIds);
  for (const name of await readdir(parent)) if (!kept.has(name)) await remove(path.join(parent, name));
}

/** Replaces whatever the agent left under these names. */
export async function writeFiles(folder: string, files: Readonly<Record<string, string>>): Promise<void> {
  await makeRealFolder(path.dirname(folder));
  await makeRealFolder(folder);
  for (const [name, content] of Object.entries(files)) {
    await remove(path.join(folder, name));
    await writeFile(path.join(folder, name), content, { flag: 'wx', mode: 0o600 });
  }
}
