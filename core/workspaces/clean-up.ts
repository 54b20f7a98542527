import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { id } from '../actions/fields.ts';
import type { Core } from '../core.ts';
import { readMark } from './checkout.ts';
import { hasFiles, removeFolder, ticketFolder, ticketsFolder } from './folders.ts';
import { inTurn, isHeld, turnOf } from './holds.ts';

const KEPT_MS = 7 * 86_400_000;

async function idsIn(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  return names.filter((name) => id.safeParse(name).success);
}

async function holdsOnlyCopy(folder: string): Promise<boolean> {
  const mark = await readMark(folder);
  return mark ? mark.unsavedBy !== undefined : hasFiles(path.join(folder, 'work'));
}

/** Frees this machine's disk of tickets that closed a week ago, unless it holds the only copy of any work. */
export async function cleanWorkspaces({ db, dataDir }: Core): Promise<void> {
  for (const companyId of await idsIn(path.join(dataDir, 'workspaces'))) {
    const onDisk = await idsIn(ticketsFolder(dataDir, companyId));
    if (onDisk.length === 0) continue;
    const closed = await db
      .selectFrom('tickets')
      .select('id')
      .where((row) => row('id', '=', row.fn.any(row.val(onDisk))))
      .where('status', 'in', ['done', 'cancelled'])
      .where('updatedAt', '<', new Date(Date.now() - KEPT_MS))
      .execute();
    for (const ticket of closed) {
      const folder = ticketFolder(dataDir, { companyId, ticketId: ticket.id });
      await inTurn(turnOf(folder), async () => {
        if (!isHeld(folder) && !(await holdsOnlyCopy(folder))) await removeFolder(folder);
      });
    }
  }
}
