import type { Extension } from '../registry.ts';
import { ticketActions } from './actions.ts';
import { commentActions } from './comment-actions.ts';

export const ticketExtension: Extension = { actions: [...ticketActions, ...commentActions] };
