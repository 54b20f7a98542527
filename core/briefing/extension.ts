import { noteActions } from '../notes/actions.ts';
import type { Extension } from '../registry.ts';
import { retryRequest } from '../runs/retry-request.ts';
import { readBriefing } from './actions.ts';

/** What a run is told, and what it leaves behind. */
export const briefingExtension: Extension = {
  actions: [readBriefing, ...noteActions],
  approvalKinds: [retryRequest],
};
