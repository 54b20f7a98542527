import type { Approval } from '../api/types.ts';

export const statusLabels: Readonly<Record<Approval['status'], string>> = {
  pending: 'Needs approval',
  approved: 'Approved',
  rejected: 'Rejected',
  expired: 'Expired',
  voided: 'Withdrawn',
};

/** How a request that no longer waits came to its end. */
export function describeDecision({ status, decidedBy, reason }: Approval, myId: string): string {
  if (status === 'expired') return 'Nobody decided in time.';
  if (!decidedBy) return `It was withdrawn. ${reason ?? ''}`;
  const who = decidedBy.id === myId ? 'You' : decidedBy.name;
  return reason ? `${who} ${status} it: ${reason}` : `${who} ${status} it.`;
}
