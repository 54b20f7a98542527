// Every time is shown in UTC, the zone of the desk's day and of the budget's month.
import { counted } from './words.ts';

function formatter(options: Intl.DateTimeFormatOptions): (at: string | number) => string {
  const format = new Intl.DateTimeFormat('en-US', { timeZone: 'UTC', hourCycle: 'h23', ...options });
  return (at) => format.format(new Date(at));
}

const day = { month: 'short', day: 'numeric' } as const;
const minute = { hour: '2-digit', minute: '2-digit' } as const;

export const date = formatter({ ...day, year: 'numeric' });
export const shortDate = formatter(day);
export const hourAndMinute = formatter(minute);
export const timeOfDay = formatter({ ...minute, second: '2-digit' });
export const dayAndTime = formatter({ ...day, ...minute, second: '2-digit' });
export const dayAndMinute = formatter({ ...day, ...minute });

const secondsByUnit = [
  ['day', 86_400],
  ['hour', 3_600],
  ['minute', 60],
  ['second', 1],
] as const;

/** In its largest unit, rounded down. */
export function roughSpan(seconds: number): string {
  const [unit, size] = secondsByUnit.find(([, each]) => seconds >= each) ?? ['second', 1];
  return counted(Math.floor(seconds / size), unit);
}

/** In the largest unit that divides it. */
export function exactSpan(seconds: number): string {
  const [unit, size] = secondsByUnit.find(([, each]) => seconds % each === 0) ?? ['second', 1];
  return counted(seconds / size, unit);
}

export function ago(at: string, nowMs: number): string {
  const seconds = (nowMs - Date.parse(at)) / 1_000;
  return seconds < 5 ? 'just now' : `${roughSpan(seconds)} ago`;
}

export function timeLeft(until: string, nowMs: number): string {
  const seconds = Math.max(0, Math.floor((Date.parse(until) - nowMs) / 1_000));
  if (seconds >= 3_600) return roughSpan(seconds);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}
