import type { Venue } from '../api/types.ts';
import type { Tone } from '../ui/tone.ts';

export interface Health {
  readonly tone: Tone;
  readonly label: string;
}

const feeds: Record<NonNullable<Venue['status']>['feed'], Health> = {
  connecting: { tone: 'neutral', label: 'Connecting' },
  streaming: { tone: 'good', label: 'Streaming' },
  polling: { tone: 'good', label: 'Polling' },
  down: { tone: 'bad', label: 'Down' },
  blocked: { tone: 'bad', label: 'Blocked' },
};

/** A status that a stopped engine left behind says nothing of the venue now. */
export function feedHealthOf({ use, status }: Venue, isEngineRunning: boolean): Health {
  if (use === 'off') return { tone: 'neutral', label: 'Off' };
  if (!isEngineRunning) return { tone: 'neutral', label: 'Not connected' };
  return feeds[status?.feed ?? 'connecting'];
}

/** What keeps the desk from trading there, as it follows the venue's name: `is down`. */
export function troublesOf(venue: Venue, isEngineRunning: boolean): string[] {
  const { tone, label } = feedHealthOf(venue, isEngineRunning);
  return [
    ...(tone === 'bad' ? [`is ${label.toLowerCase()}`] : []),
    ...(venue.account?.differences.length ? ['disagrees with the ledger'] : []),
  ];
}
