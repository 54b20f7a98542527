import type { Extension } from '../registry.ts';
import { costActions } from './actions.ts';
import { raiseBudget, resumeAgentsWithRoom } from './enforce.ts';

export const budgetExtension: Extension = {
  actions: costActions,
  approvalKinds: [raiseBudget],
  chores: [{ name: 'renewing budgets', pauseMs: 60_000, run: resumeAgentsWithRoom }],
};
