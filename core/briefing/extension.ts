import { noteActions } from '../notes/actions.ts';
import type { Extension } from '../registry.ts';
import { readBriefing } from './actions.ts';

export const briefingExtension: Extension = { actions: [readBriefing, ...noteActions] };
