import { sql, type Generated } from 'kysely';
import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { newId } from '#base/ids.ts';
import type { Change } from '../actions/change.ts';
import { id, time } from '../actions/fields.ts';

declare module '#base/database/database.ts' {
  interface Tables {
    notes: Omit<Note, 'updatedAt'> & { companyId: string; updatedAt: Generated<Date> };
  }
}

// Small enough that every note is in every briefing.
export const NOTES_MAX = 20;
export const NOTES_LENGTH_MAX = 8_000;

export const noteSchema = z
  .object({ id, agentId: id, title: z.string(), text: z.string(), updatedAt: time })
  .meta({ id: 'Note' });

export type Note = z.output<typeof noteSchema>;
type Draft = Pick<Note, 'title' | 'text'>;

/** Newest first. Others who would write the agent's notes wait for this change. */
async function lockNotes({ db, companyId }: Change, agentId: string): Promise<Note[]> {
  await sql`select pg_advisory_xact_lock(hashtextextended(${`notes:${agentId}`}, 0))`.execute(db);
  return db
    .selectFrom('notes')
    .selectAll()
    .where((row) => row.and({ companyId, agentId }))
    .orderBy('updatedAt', 'desc')
    .execute();
}

const lengthOf = (notes: readonly Draft[]): number => notes.reduce((sum, { text }) => sum + text.length, 0);
const fits = (notes: readonly Draft[]): boolean =>
  notes.length <= NOTES_MAX && lengthOf(notes) <= NOTES_LENGTH_MAX;

/** Replaces the note with the same title. With no text it removes it. */
export async function writeNote(change: Change, agentId: string, draft: Draft): Promise<void> {
  const { db, companyId } = change;
  const others = (await lockNotes(change, agentId)).filter(({ title }) => title !== draft.title);
  if (draft.text.trim() === '') {
    await db.deleteFrom('notes').where('agentId', '=', agentId).where('title', '=', draft.title).execute();
    return;
  }
  const all = [...others, draft];
  if (!fits(all)) {
    throw new Refusal(
      'too_large',
      `An agent keeps at most ${NOTES_MAX} notes of ${NOTES_LENGTH_MAX} characters in all, and this would make ${all.length} of ${lengthOf(all)}. Shorten or remove one first.`,
    );
  }
  await db
    .insertInto('notes')
    .values({ id: newId(), companyId, agentId, ...draft })
    .onConflict((conflict) =>
      conflict.columns(['agentId', 'title']).doUpdateSet({ text: draft.text, updatedAt: sql`now()` }),
    )
    .execute();
}

/**
 * Gives a successor its predecessor's notes, newest first and as many as fit beside its own. Of two with one
 * title the newer stays. The predecessor keeps all of its notes.
 */
export async function copyNotes(change: Change, fromId: string, toId: string): Promise<void> {
  const { db, companyId } = change;
  const kept = new Map((await lockNotes(change, toId)).map((note) => [note.title, note]));
  const offered = await db
    .selectFrom('notes')
    .selectAll()
    .where((row) => row.and({ companyId, agentId: fromId }))
    .orderBy('updatedAt', 'desc')
    .execute();
  const copied: string[] = [];
  const leftOut: string[] = [];
  for (const note of offered) {
    const { title, text, updatedAt } = note;
    const own = kept.get(title);
    if (own && own.updatedAt >= updatedAt) continue;
    if (!fits([...new Map(kept).set(title, note).values()])) {
      leftOut.push(title);
      continue;
    }
    kept.set(title, note);
    copied.push(title);
    await db
      .insertInto('notes')
      .values({ id: newId(), companyId, agentId: toId, title, text, updatedAt })
      .onConflict((conflict) => conflict.columns(['agentId', 'title']).doUpdateSet({ text, updatedAt }))
      .execute();
  }
  if (copied.length + leftOut.length === 0) return;
  change.record('notes.copy', {
    subject: `agent:${toId}`,
    cause: `agent:${fromId}`,
    data: { copied, leftOut },
  });
  change.touch('note');
}
