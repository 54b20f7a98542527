import type { Alert } from './alert.ts';

const TITLE_LENGTH_MAX = 200;
const DETAIL_LENGTH_MAX = 900;
const MERGED_SHOWN_MAX = 8;

export interface Message {
  readonly title: string;
  readonly body: string;
  /** It opens a page that asks for a sign-in, and holds no power of its own. */
  readonly url: string;
  readonly isUrgent: boolean;
}

const cut = (text: string, lengthMax: number): string =>
  text.length > lengthMax ? `${text.slice(0, lengthMax - 1).toWellFormed()}…` : text;
const oneLine = (text: string, lengthMax: number): string => cut(text.replaceAll(/\s+/g, ' '), lengthMax);
const isTrouble = ({ topic }: Alert): boolean =>
  topic === 'halts' || topic === 'breaches' || topic === 'feeds';

/** One message for all that has gathered. Trouble comes first, so that a burst of requests cannot hide it. */
export function messageOf(company: { name: string; url: string }, alerts: readonly Alert[]): Message {
  const sorted = alerts.toSorted((left, right) => Number(isTrouble(right)) - Number(isTrouble(left)));
  const [first] = sorted as [Alert];
  const name = oneLine(company.name, 60);
  const isUrgent = alerts.some((alert) => isTrouble(alert) || alert.topic === 'requests');
  if (sorted.length === 1) {
    const title = oneLine(`${name}: ${first.title}`, TITLE_LENGTH_MAX);
    return { title, body: cut(first.detail, DETAIL_LENGTH_MAX), url: company.url + first.page, isUrgent };
  }
  const lines = sorted.slice(0, MERGED_SHOWN_MAX).map(({ title }) => `• ${oneLine(title, 110)}`);
  if (sorted.length > lines.length) lines.push(`and ${sorted.length - lines.length} more`);
  // A digest is all detail, and comes only once a day.
  const digest = sorted.find(({ topic }) => topic === 'digest');
  if (digest) lines.push('', cut(digest.detail, DETAIL_LENGTH_MAX));
  const page = sorted.every(({ topic }) => topic === 'requests') ? '/inbox' : '';
  return {
    title: `${name}: ${sorted.length} alerts`,
    body: lines.join('\n'),
    url: company.url + page,
    isUrgent,
  };
}
