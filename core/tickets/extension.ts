import type { Extension } from '../registry.ts';
import { ticketActions } from './actions.ts';
import { commentActions } from './comment-actions.ts';
import { getProductivity } from './productivity.ts';
import { ticketReview } from './review.ts';
import { remindOfStalledTickets } from './stalled.ts';

export const ticketExtension: Extension = {
  actions: [...ticketActions, ...commentActions, getProductivity],
  approvalKinds: [ticketReview],
  chores: [{ name: 'reminding agents of tickets', pauseMs: 60_000, run: remindOfStalledTickets }],
};
