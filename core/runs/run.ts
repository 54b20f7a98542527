import { z } from 'zod';
import { id, time } from '../actions/fields.ts';

const wakeReasonSchema = z.object({
  reason: z.string().describe('Such as `heartbeat`, `manual`, `assigned` or `signal`.'),
  cause: z.string().nullable().describe('The record behind it, as `kind:id`.'),
});

export type WakeReason = z.output<typeof wakeReasonSchema>;

export const runSchema = z
  .object({
    id,
    agentId: id,
    ticketId: id.nullable().describe('The ticket that it set out to work on.'),
    status: z
      .enum(['running', 'succeeded', 'failed', 'timed_out', 'cancelled', 'lost'])
      .describe('`lost` is a run whose worker died.'),
    wakes: z.array(wakeReasonSchema).describe('Why it ran.'),
    summary: z.string().nullable().describe('What it did, or why it failed.'),
    startedAt: time,
    deadlineAt: time,
    finishedAt: time.nullable(),
  })
  .meta({ id: 'Run' });

export type RunStatus = z.output<typeof runSchema>['status'];

export const logLineSchema = z
  .object({ line: z.int(), at: time, stream: z.enum(['out', 'err']), text: z.string() })
  .meta({ id: 'LogLine' });

export type LogLine = z.output<typeof logLineSchema>;
