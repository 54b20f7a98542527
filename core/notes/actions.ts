import { z } from 'zod';
import { defineCommand, defineQuery } from '../actions/action.ts';
import { id, requiredText, text } from '../actions/fields.ts';
import { notFound } from '../actions/lookup.ts';
import { pageOf, paging, readPage } from '../actions/paging.ts';
import { can, type Permission } from '../actions/permissions.ts';
import { NOTES_LENGTH_MAX, noteSchema, writeNote } from './notes.ts';

const canKeepNotes = {
  name: 'notes.write',
  levels: [],
  agents: 'all',
  inShadow: true,
} as const satisfies Permission;

export const noteActions = [
  defineQuery({
    name: 'notes.list',
    summary: "List the agents' notes",
    route: 'GET /notes',
    access: can.read,
    input: z.strictObject({ ...paging, agentId: id.optional() }),
    output: pageOf(noteSchema),
    handler: ({ db, companyId }, { agentId, ...page }) =>
      readPage(
        db
          .selectFrom('notes')
          .selectAll()
          .where((row) => row.and({ companyId, agentId })),
        page,
      ),
  }),
  defineCommand({
    name: 'notes.write',
    summary:
      'Keep a note for your later runs. It replaces the one with the same title, and empty text removes it',
    route: 'POST /notes',
    access: canKeepNotes,
    tool: true,
    subject: ({ agentId }) => `agent:${agentId}`,
    input: z.strictObject({ title: requiredText(80), text: text(NOTES_LENGTH_MAX) }),
    output: noteSchema.pick({ agentId: true, title: true }),
    async handler(change, draft) {
      await writeNote(change, change.actor.id, draft);
      change.touch('note');
      return { agentId: change.actor.id, title: draft.title };
    },
  }),
  defineCommand({
    name: 'notes.remove',
    summary: "Remove an agent's note, such as one that misleads it",
    route: 'DELETE /notes/:id',
    access: can.steerAgents,
    subject: ({ agentId }) => `agent:${agentId}`,
    input: z.strictObject({ id }),
    output: noteSchema,
    handler(change, note) {
      change.touch('note');
      return change.db
        .deleteFrom('notes')
        .where((row) => row.and({ companyId: change.companyId, id: note.id }))
        .returningAll()
        .executeTakeFirstOrThrow(notFound('note'));
    },
  }),
];
