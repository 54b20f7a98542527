import type { Run } from '../api/types.ts';
import { labelOf } from '../format/words.ts';

const labels: Readonly<Record<string, string>> = {
  manual: 'Woken by a person',
  assigned: 'Ticket assigned',
  approved: 'Request approved',
  'board-message': 'Message from the board',
  reopened: 'Ticket reopened',
  'sub-ticket-closed': 'Sub-ticket closed',
};

function describeWake({ reason, cause }: Run['wakes'][number]): string {
  if ((reason === 'heartbeat' || reason === 'scheduled') && cause)
    return `Heartbeat: ${cause.replace(/^heartbeat:/, '')}`;
  return labels[reason] ?? labelOf(reason.replaceAll('-', ' '));
}

/** Such as `Signal ×2, Price move`. */
export function describeWakes({ wakes }: Run): string {
  return [...Map.groupBy(wakes, describeWake)]
    .map(([words, { length }]) => (length > 1 ? `${words} ×${length}` : words))
    .join(', ');
}
