import type { Db } from '#base/database/database.ts';

/** Whether a run that has just ended added commits to its ticket's branch. */
export async function changedWorkspace(db: Db, runId: string): Promise<boolean> {
  const found = await db.selectFrom('ticketBranches').select('ticketId').where('runId', '=', runId).execute();
  return found.length > 0;
}
