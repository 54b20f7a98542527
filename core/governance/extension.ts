import { requestsSection } from '../approvals/briefing.ts';
import { goalsRequest, proposeGoals } from '../goals/proposal.ts';
import type { Extension } from '../registry.ts';
import { askToConfirm, confirmation } from './confirmation.ts';
import { documentActions } from './document-actions.ts';
import { firingActions } from './firing-actions.ts';
import { firingRequest, proposeFiring } from './firing-request.ts';
import { hireRequest, proposeHire } from './hire-request.ts';
import { startFromMission } from './mission.ts';
import { changeModel, modelRequest } from './model-request.ts';
import { getTrial } from './trial.ts';

export const governanceExtension: Extension = {
  actions: [
    startFromMission,
    proposeGoals,
    proposeHire,
    getTrial,
    proposeFiring,
    changeModel,
    askToConfirm,
    ...firingActions,
    ...documentActions,
  ],
  approvalKinds: [goalsRequest, hireRequest, firingRequest, modelRequest, confirmation],
  briefingSections: [requestsSection],
};
