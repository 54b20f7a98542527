import { mkdirSync, realpathSync } from 'node:fs';
import path from 'node:path';

export interface TicketKey {
  readonly companyId: string;
  readonly ticketId: string;
}

/** Gives its real path, which is the one that a sandbox shows. */
export function makeFolder(folder: string): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return realpathSync(folder);
}

export const homeFolder = (dataDir: string, companyId: string, agentId: string): string =>
  path.join(dataDir, 'workspaces', companyId, agentId);

/** Only Vigil writes here. Confined code gets `work` and `git` inside it, and so can replace neither with a link. */
export const ticketFolder = (dataDir: string, { companyId, ticketId }: TicketKey): string =>
  path.join(dataDir, 'workspaces', companyId, 'tickets', ticketId);

export const workFolder = (dataDir: string, ticket: TicketKey): string =>
  path.join(ticketFolder(dataDir, ticket), 'work');
