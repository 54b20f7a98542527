import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import type { newRepository } from '#base/git/repository.fixtures.ts';
import type { Api } from '#testing/api.ts';
import type { TestInstance } from '#testing/instance.ts';
import { temporaryFolder } from '#testing/processes.ts';
import { finishedRun, hire, logOf, shell } from '../company.fixtures.ts';
import { ticketFolder } from './folders.ts';

export const folderOf = (vigil: TestInstance, company: Api, ticket: { id: string }) =>
  ticketFolder(vigil.dataDir, { companyId: company.companyId!, ticketId: ticket.id });

/** Has a new agent run a script on a ticket, and gives its run with what it printed. */
export async function workOn(company: Api, ticket: { id: string }, script: string, fields: object = {}) {
  const agent = await hire(company, { runtime: shell(`set -e; ${script}`), ...fields });
  await company.patch(`/tickets/${ticket.id}`, { assigneeId: agent.id });
  const run = await finishedRun(company, agent);
  await company.post(`/agents/${agent.id}/pause`);
  return { ...run, lines: (await logOf(company, run)).map(({ text }) => text) };
}

/** Like `workOn`, for a script that must succeed. Gives the ticket's branch after it. */
export async function branchAfter(company: Api, ticket: { id: string }, script: string, name = 'Coder') {
  const { status, lines } = await workOn(company, ticket, script, { name });
  expect(status, lines.join('\n')).toBe('succeeded');
  return (await company.get(`/tickets/${ticket.id}/workspace`)).branch;
}

/** Takes a ticket's work into a repository, as a person would. Gives the name of its branch there. */
export async function fetchWork(
  company: Api,
  ticket: { id: string },
  { git }: Awaited<ReturnType<typeof newRepository>>,
) {
  const { name, base64 } = await company.get(`/tickets/${ticket.id}/workspace/bundle`);
  const file = path.join(temporaryFolder(), name);
  writeFileSync(file, Buffer.from(base64, 'base64'));
  const branch = `vigil/${ticket.id}`;
  await git('fetch', file, `${branch}:${branch}`);
  return branch;
}
