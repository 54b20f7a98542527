import type { components } from '../api/schema.d.ts';
import type { Tone } from '../ui/tone.ts';

export type Pair = components['schemas']['Pair'];
export type PairSide = Pair['kalshi'];

export const statusTones: Readonly<Record<Pair['status'], Tone>> = {
  proposed: 'accent',
  suspended: 'warn',
  confirmed: 'good',
  rejected: 'neutral',
};

export const verdicts: Readonly<Record<Pair['verdict'], { label: string; tone: Tone }>> = {
  same: { label: 'Reads the same', tone: 'good' },
  unsure: { label: 'Unsure', tone: 'warn' },
  different: { label: 'Reads differently', tone: 'bad' },
};

export const directionOf = (inverted: boolean): string =>
  inverted ? 'YES at Kalshi is NO at Polymarket' : 'YES at Kalshi is YES at Polymarket';

const sentencesOf = ({ title, rules }: Pick<PairSide, 'title' | 'rules'>): string[] => [
  title,
  ...rules.split(/(?<=[.!?])\s+|\n+/).filter((sentence) => sentence.trim() !== ''),
];

/** The sentences that a side has lost and gained since its pair was confirmed. */
export function changesOf(side: PairSide): { removed: string[]; added: string[] } | undefined {
  if (!side.confirmedAs) return undefined;
  const [before, now] = [sentencesOf(side.confirmedAs), sentencesOf(side)];
  return {
    removed: before.filter((sentence) => !now.includes(sentence)),
    added: now.filter((sentence) => !before.includes(sentence)),
  };
}
