import { CronExpressionParser } from 'cron-parser';
import { z } from 'zod';
import { cash, cashInput, id, longText, name, requiredText, text, time } from '../actions/fields.ts';
import { runtimeSchema } from './runtime.ts';

const DAY_SECONDS = 86_400;

function succeeds(attempt: () => unknown): boolean {
  try {
    attempt();
    return true;
  } catch {
    return false;
  }
}

const cron = requiredText(100).refine(
  (pattern) =>
    pattern.trim().split(/\s+/).length === 5 && succeeds(() => CronExpressionParser.parse(pattern).next()),
  'must be a cron pattern of five fields, such as "*/15 9-16 * * 1-5"',
);

const timeZone = text(100).refine(
  (zone) => succeeds(() => new Intl.DateTimeFormat('en', { timeZone: zone })),
  'must be a time zone, such as "America/New_York"',
);

const heartbeatSchema = z
  .strictObject({
    name: requiredText(60).describe('Given to the run as the cause of its wake.'),
    everySeconds: z
      .int()
      .min(1)
      .max(366 * DAY_SECONDS)
      .optional(),
    cron: cron.optional(),
    timeZone: timeZone.optional().describe('For `cron`. UTC when left out.'),
    evenIfIdle: z
      .boolean()
      .optional()
      .describe('Runs a model even when nothing is new, as for a daily report.'),
  })
  .refine(
    (given) => (given.everySeconds === undefined) !== (given.cron === undefined),
    'must have either everySeconds or cron',
  )
  .meta({ id: 'Heartbeat' });

export type Heartbeat = z.output<typeof heartbeatSchema>;

export const agentSchema = z
  .object({
    id,
    name: z.string(),
    role: z.string(),
    title: z.string(),
    jobDescription: z.string(),
    reportsTo: id.nullable(),
    goalId: id.nullable(),
    runtime: runtimeSchema,
    heartbeats: z.array(heartbeatSchema),
    timeoutSeconds: z.int(),
    status: z.enum(['active', 'paused', 'fired']),
    pausedFor: z.enum(['person', 'budget', 'unproductive', 'restore']).nullable(),
    standing: z
      .enum(['staff', 'trial', 'shadow'])
      .describe('A candidate on `trial`, or a successor in `shadow`, is not yet hired.'),
    sponsorId: id.nullable().describe('Until it is hired, its spend also counts against this agent.'),
    succeedsId: id.nullable().describe('The agent that it shadows, or that it replaced.'),
    monthlyBudget: cash.nullable(),
    monthlyTokens: z.int().nullable(),
    spent: cash.describe('In this calendar month, in UTC.'),
    createdAt: time,
  })
  .meta({ id: 'Agent' });

export type Agent = z.output<typeof agentSchema>;

export const agentFields = {
  name,
  title: text(200),
  jobDescription: longText,
  reportsTo: id.nullable(),
  goalId: id.nullable().describe('The goal that its work serves.'),
  runtime: runtimeSchema,
  heartbeats: z
    .array(heartbeatSchema)
    .max(10)
    .refine((all) => new Set(all.map((each) => each.name)).size === all.length, 'must have different names'),
  timeoutSeconds: z.int().min(1).max(DAY_SECONDS).describe('How long one run may take.'),
  monthlyBudget: cashInput.nullable().describe('Null for no cap of its own.'),
  monthlyTokens: z
    .int()
    .min(0)
    .max(1e15)
    .nullable()
    .describe('A cap on model tokens, beside the one in dollars.'),
};

export const newAgentSchema = z.strictObject({
  name,
  role: requiredText(100).describe(
    'Free text. A registered role brings its own queue, permissions and built-in code.',
  ),
  title: agentFields.title.default(''),
  jobDescription: agentFields.jobDescription.default(''),
  reportsTo: agentFields.reportsTo.default(null),
  goalId: agentFields.goalId.default(null),
  runtime: agentFields.runtime.default({ kind: 'builtin' }),
  heartbeats: agentFields.heartbeats.default([]),
  timeoutSeconds: agentFields.timeoutSeconds.default(600),
  monthlyBudget: agentFields.monthlyBudget.prefault(null),
  monthlyTokens: agentFields.monthlyTokens.default(null),
});

export type NewAgent = z.output<typeof newAgentSchema>;
