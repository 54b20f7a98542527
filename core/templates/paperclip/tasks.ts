import { z } from 'zod';
import type { ConvertedAgent } from './agents.ts';
import type { Package, Page } from './package.ts';

const some = z.string().optional();
const HEARTBEATS_MAX = 10;
const statuses: Readonly<Record<string, string>> = {
  done: 'done',
  cancelled: 'cancelled',
  blocked: 'blocked',
  backlog: 'blocked',
};
const commentSchema = z.object({
  body: z.string().default(''),
  authorAgentSlug: some,
  authorType: some,
  createdAt: some,
});
const triggerSchema = z.object({
  kind: some,
  cronExpression: some,
  timezone: some,
  enabled: z.boolean().optional(),
});

export interface Surroundings {
  readonly source: Package;
  readonly agents: readonly ConvertedAgent[];
  readonly projects: readonly string[];
  readonly tasks: Readonly<Record<string, unknown>>;
  readonly routines: Readonly<Record<string, unknown>>;
}

/** Gives whether it could: a routine needs an agent, and a schedule. */
function addRoutine(
  { source, routines }: Surroundings,
  { slug, body }: Page,
  name: string,
  agent: ConvertedAgent | undefined,
): boolean {
  const place = `.paperclip.yaml, routines.${slug}`;
  const { triggers } = source.fields(place, routines[slug], { triggers: z.array(triggerSchema).default([]) });
  const schedules = triggers.filter(({ cronExpression, enabled }) => cronExpression && enabled !== false);
  if (schedules.length < triggers.length)
    source.warnings.push(`${place}: only its schedules that are switched on are kept.`);
  if (!agent || schedules.length === 0 || agent.heartbeats.length + schedules.length > HEARTBEATS_MAX) {
    source.warnings.push(
      `${place}: it has no agent, no schedule or no room among the heartbeats, so it becomes a blocked ticket.`,
    );
    return false;
  }
  const label = name.slice(0, 55).toWellFormed();
  for (const { cronExpression: cron, timezone: timeZone } of schedules) {
    const isTaken = agent.heartbeats.some((each) => 'name' in each && each.name === label);
    agent.heartbeats.push({
      name: isTaken ? `${label} ${agent.heartbeats.length + 1}` : label,
      cron,
      timeZone,
      evenIfIdle: true,
    });
  }
  agent.jobDescription += `\n\nWhen the heartbeat "${label}" wakes you: ${body || name}`;
  return true;
}

/** A ticket, or nothing for a routine that has become its agent's heartbeat. */
export function convertTask(
  around: Surroundings,
  page: Page,
): { key: string; parent?: string | undefined }[] {
  const { source, agents, projects, tasks } = around;
  const { path, slug, head, body } = page;
  const shape = {
    name: z.string().default(slug),
    assignee: some,
    project: some,
    recurring: z.boolean().optional(),
  };
  const {
    name,
    assignee,
    project = /^projects\/([^/]+)\//.exec(path)?.[1],
    recurring,
  } = source.fields(path, head, shape, ['slug', 'schema', 'kind']);
  const agent = agents.find(({ key }) => key === assignee);
  if (assignee && !agent) source.warnings.push(`${path}: its assignee ${assignee} is not in the package.`);
  if (recurring && addRoutine(around, page, name, agent)) return [];

  const own = source.fields(
    `.paperclip.yaml, tasks.${slug}`,
    tasks[slug],
    {
      status: z.string().default('todo'),
      identifier: some,
      parent: some,
      comments: z.array(commentSchema).default([]),
    },
    ['createdAt', 'updatedAt', 'startedAt', 'completedAt', 'cancelledAt', 'priority'],
  );
  const comments = own.comments
    .filter((comment) => comment.body.trim() !== '')
    .map(
      ({ body: words, authorAgentSlug, authorType, createdAt }) =>
        `${[authorAgentSlug ?? authorType ?? 'Someone', createdAt].filter(Boolean).join(', ')}, in Paperclip:\n${words}`,
    );
  const ticket = {
    ...{
      key: slug,
      title: own.identifier ? `${own.identifier}: ${name}` : name,
      body,
      comments,
      parent: own.parent,
    },
    status: recurring ? 'blocked' : Object.hasOwn(statuses, own.status) ? statuses[own.status] : 'todo',
    assignee: agent?.key,
    goal: project !== undefined && projects.includes(project) ? `project-${project}` : undefined,
  };
  return [ticket];
}
