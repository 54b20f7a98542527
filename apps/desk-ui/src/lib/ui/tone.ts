export type Tone = 'neutral' | 'accent' | 'good' | 'warn' | 'bad';

const toneByStatus: Readonly<Record<string, Tone>> = {
  accepted: 'good',
  achieved: 'good',
  active: 'good',
  approved: 'good',
  complete: 'good',
  done: 'good',
  filled: 'good',
  passed: 'good',
  succeeded: 'good',
  in_progress: 'accent',
  open: 'accent',
  running: 'accent',
  sending: 'accent',
  verifying: 'accent',
  working: 'accent',
  awaiting_approval: 'warn',
  blocked: 'warn',
  cancelling: 'warn',
  in_review: 'warn',
  paused: 'warn',
  pending: 'warn',
  provisional: 'warn',
  'reduce-only': 'warn',
  unwound: 'warn',
  denied: 'bad',
  failed: 'bad',
  halted: 'bad',
  lost: 'bad',
  rejected: 'bad',
  stopped: 'bad',
  timed_out: 'bad',
  unknown: 'bad',
  voided: 'bad',
};

/** One word has one colour, whatever it is the status of. */
export function toneOf(status: string): Tone {
  return toneByStatus[status] ?? 'neutral';
}
