import { pauseAgent, readAgent } from '../agents/staff.ts';
import type { ApprovalKind } from '../approvals/approval.ts';
import { lockCompany } from '../companies/company.ts';
import { wake } from '../wakes/wake.ts';
import { RETRY_REQUEST } from './retries.ts';

/** Put to the board when an agent's retries are used up. Approving tries once more, and rejecting pauses it. */
export const retryRequest: ApprovalKind = {
  name: RETRY_REQUEST,
  levels: ['owner', 'trader', 'quant'],
  async onApproved(change, { id, subjectId }) {
    await wake(change, { id: subjectId }, [{ reason: 'retry', cause: `approval:${id}` }]);
  },
  async onRefused(change, { id, subjectId, status }) {
    if (status !== 'rejected') {
      // With the request gone nobody would know of the failure, so the retries start again.
      await change.db.updateTable('wakes').set({ failures: 0 }).where('agentId', '=', subjectId).execute();
      return;
    }
    await lockCompany(change);
    if ((await readAgent(change, subjectId)).status !== 'active') return;
    await pauseAgent(change, subjectId, 'person');
    change.record('agents.pause', { subject: `agent:${subjectId}`, cause: `approval:${id}` });
  },
};
