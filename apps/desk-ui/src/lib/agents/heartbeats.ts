import cronstrue from 'cronstrue';
import type { Heartbeat } from '../api/types.ts';
import { exactSpan } from '../format/time.ts';

export function describeHeartbeat({ everySeconds, cron = '', timeZone = 'UTC' }: Heartbeat): string {
  if (everySeconds !== undefined) return `Every ${exactSpan(everySeconds).replace(/^1 /, '')}`;
  const options = { use24HourTimeFormat: true, verbose: true, throwExceptionOnParseError: false };
  return `${cronstrue.toString(cron, options)} (${timeZone.replaceAll('_', ' ')})`;
}
