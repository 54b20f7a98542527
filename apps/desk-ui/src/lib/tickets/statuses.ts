import type { Ticket } from '../api/types.ts';

export const statusLabels: Readonly<Record<Ticket['status'], string>> = {
  todo: 'To do',
  in_progress: 'In progress',
  blocked: 'Blocked',
  done: 'Done',
  cancelled: 'Cancelled',
};

export const statusOptions = Object.entries(statusLabels) as [Ticket['status'], string][];
