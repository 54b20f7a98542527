import { sql } from 'kysely';
import { isBusy } from './queue.ts';

export const MANAGER_RULES =
  'You are a manager, so you cannot check out a ticket. Assign it to an idle report, or split it into sub-tickets (parentId) and assign those. You are woken as each one closes, and close the parent when all have. If nobody fits, ask the board for a hire. To close a ticket that needed only your decision, set needsReview.';

/** About a row of `agents`: whether its manager can give it a ticket. */
export const reportState = sql<string>`case
  when agents.runtime ->> 'kind' = 'builtin' then 'built in, takes no tickets'
  when agents.status = 'paused' then 'paused'
  when ${isBusy} then 'busy'
  else 'idle'
end`;
