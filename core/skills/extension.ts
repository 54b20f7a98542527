import type { Extension } from '../registry.ts';
import { skillActions } from './actions.ts';
import { skillsSection } from './delivery.ts';
import { proposeSkill, skillApproval } from './proposal.ts';

export const skillExtension: Extension = {
  actions: [...skillActions, proposeSkill],
  approvalKinds: [skillApproval],
  briefingSections: [skillsSection],
};
