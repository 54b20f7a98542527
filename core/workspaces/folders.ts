import { execFile } from 'node:child_process';
import { mkdirSync, realpathSync } from 'node:fs';
import { opendir, rm } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { codeOf } from '#base/errors.ts';

export interface TicketKey {
  readonly companyId: string;
  readonly ticketId: string;
}

/** Gives its real path, which is the one that a sandbox shows. */
export function makeFolder(folder: string): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return realpathSync.native(folder);
}

/** Links in it are removed, not followed. No program may be running in it. */
export async function removeFolder(folder: string): Promise<void> {
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true });
  await remove().catch(async (error: unknown) => {
    if (codeOf(error) !== 'EACCES') throw error;
    // Some tools leave read-only folders behind.
    await promisify(execFile)('chmod', ['-R', 'u+rwX', folder]);
    await remove();
  });
}

export async function hasFiles(folder: string): Promise<boolean> {
  try {
    await using entries = await opendir(folder);
    return (await entries.read()) !== null;
  } catch (error) {
    return codeOf(error) !== 'ENOENT';
  }
}

export const homeFolder = (dataDir: string, companyId: string, agentId: string): string =>
  path.join(dataDir, 'workspaces', companyId, agentId);

export const ticketsFolder = (dataDir: string, companyId: string): string =>
  path.join(dataDir, 'workspaces', companyId, 'tickets');

/** Only Vigil writes here. Confined code gets `work` and `git` inside it, and so can replace neither with a link. */
export const ticketFolder = (dataDir: string, { companyId, ticketId }: TicketKey): string =>
  path.join(ticketsFolder(dataDir, companyId), ticketId);

export const workFolder = (dataDir: string, ticket: TicketKey): string =>
  path.join(ticketFolder(dataDir, ticket), 'work');
