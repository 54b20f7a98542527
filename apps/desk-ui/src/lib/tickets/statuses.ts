import type { Ticket } from '../api/types.ts';

export const statusLabels: Readonly<Record<Ticket['status'], string>> = {
  todo: 'To do',
  in_progress: 'In progress',
  blocked: 'Blocked',
  verifying: 'Verifying',
  in_review: 'In review',
  done: 'Done',
  cancelled: 'Cancelled',
};

export const statusOptions = Object.entries(statusLabels) as [Ticket['status'], string][];

/** A ticket reaches the other two by being set to done. */
export function isSettable(
  status: Ticket['status'],
): status is Exclude<Ticket['status'], 'verifying' | 'in_review'> {
  return status !== 'verifying' && status !== 'in_review';
}
