import type { Extension } from '../registry.ts';
import { costActions } from './actions.ts';
import { budgetSection } from './briefing.ts';
import { budgetActions } from './budget-actions.ts';
import { raiseBudget, resumeAgentsWithRoom } from './enforce.ts';
import { summarizeCosts } from './summary.ts';

export const budgetExtension: Extension = {
  actions: [...costActions, summarizeCosts, ...budgetActions],
  briefingSections: [budgetSection],
  approvalKinds: [raiseBudget],
  chores: [{ name: 'renewing budgets', pauseMs: 60_000, run: resumeAgentsWithRoom }],
};
