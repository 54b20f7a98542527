import type { Extension } from '../registry.ts';
import { workspaceActions } from './actions.ts';
import { workspaceSection } from './briefing-section.ts';
import { cleanWorkspaces } from './clean-up.ts';
import { networkApproval, requestNetwork } from './network-request.ts';
import { repositoryActions } from './repository-actions.ts';
import { consentApproval, unconfinedActions } from './unconfined-actions.ts';

export const workspaceExtension: Extension = {
  actions: [...workspaceActions, ...repositoryActions, ...unconfinedActions, requestNetwork],
  approvalKinds: [networkApproval, consentApproval],
  briefingSections: [workspaceSection],
  chores: [{ name: 'cleaning workspaces', pauseMs: 3_600_000, run: cleanWorkspaces }],
};
