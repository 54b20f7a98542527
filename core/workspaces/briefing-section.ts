import { isLocal } from '../agents/runtime.ts';
import type { BriefingSection } from '../briefing/section.ts';
import { branchOf, repositoryFor } from './repository.ts';

export const workspaceSection: BriefingSection = {
  name: 'workspace',
  title: 'Your workspace',
  async read({ db, companyId, actor, ticketId }) {
    if (ticketId === null) return [];
    const { runtime, problem, head } = await db
      .selectFrom('agents')
      .leftJoin('ticketBranches', (join) => join.on('ticketId', '=', ticketId))
      .select(['runtime', 'problem', 'head'])
      .where('agents.id', '=', actor.id)
      .executeTakeFirstOrThrow();
    if (!isLocal(runtime)) return [];
    const hasBranch = head !== null || (await repositoryFor(db, { companyId, ticketId })) !== undefined;
    const lines = [
      "Your working directory is this ticket's own. It lasts from run to run, people can read it, and whoever has the ticket next carries on in it.",
      hasBranch &&
        `Commit on the branch ${branchOf(ticketId)}, and do not push: a person takes the work from there. What you leave uncommitted is committed when your run ends.`,
      !runtime.network &&
        'You can reach only Vigil. If the work needs the network, ask with network_request.',
    ];
    return [
      { text: lines.filter((line) => line !== false).join(' ') },
      ...(problem === null ? [] : [{ source: 'git, after the last run', text: problem }]),
    ];
  },
};
