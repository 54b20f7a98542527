import { messageOf } from '#base/errors.ts';
import { systemActor } from '../actions/actor.ts';
import { makeChange } from '../actions/change.ts';
import type { Core } from '../core.ts';
import { examineBundle } from './changes.ts';
import { writeMark, type Author, type Checkout } from './checkout.ts';
import { collect } from './collect.ts';

const PARTIAL =
  "Some work is not on the ticket's branch: another branch, a stash, a nested repository or an unfinished merge. It stays in the workspace.";

async function storeHead(
  core: Core,
  checkout: Checkout,
  { from, head, bundle: given }: { from: string; head: string; bundle: Buffer },
  author: Author,
): Promise<void> {
  const { companyId, ticketId, base } = checkout;
  const examined = head === base ? undefined : await examineBundle(checkout, head, given);
  await makeChange(core, companyId, systemActor('Workspaces'), async (change) => {
    const stored = await change.db
      .updateTable('ticketBranches')
      .set({
        head,
        bundle: examined?.bundle ?? null,
        changes: examined ? JSON.stringify(examined.changes) : null,
        runId: examined?.changes.fileCount ? author.runId : null,
        savedAt: new Date(),
      })
      .where((row) => row.and({ ticketId, head: from }))
      .returning('ticketId')
      .executeTakeFirst();
    if (!stored) throw new Error('Its branch has meanwhile been changed from another machine.');
    change.touch('workspace');
    change.record('workspaces.save', {
      subject: `ticket:${ticketId}`,
      data: { from, head },
      cause: `run:${author.runId}`,
      by: { kind: 'agent', id: author.id, name: author.name },
    });
  });
}

/**
 * Puts a checkout's work in the database, where any machine can show it or carry it on. Gives the head that is
 * saved, and why that is not all of the work. What is not saved stays on the disk.
 */
export async function saveWork(
  core: Core,
  checkout: Checkout,
  from: string,
  author: Author,
): Promise<{ head: string; problem: string | null }> {
  let head = from;
  let problem: string | null;
  try {
    const collected = await collect(core.dataDir, checkout, from, author);
    if (collected.head !== from) await storeHead(core, checkout, { ...collected, from }, author);
    head = collected.head;
    problem = collected.isWhole ? null : PARTIAL;
  } catch (error) {
    const why = messageOf(error).slice(0, 300).replaceAll('\0', '').toWellFormed();
    problem = `The latest work could not be saved, and stays in the workspace. ${why}`;
  }
  await writeMark(checkout.folder, { head, ...(problem !== null && { unsavedBy: author }) });
  await core.db
    .updateTable('ticketBranches')
    .set({ problem })
    .where('ticketId', '=', checkout.ticketId)
    .execute();
  return { head, problem };
}
