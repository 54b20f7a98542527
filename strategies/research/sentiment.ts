import { hedges, negations, scoredWords } from './lexicon.ts';

const TEXT_LENGTH_MAX = 2_000;
const NEGATION_REACH_WORDS = 3;

/** Above zero for good news and below for bad: 1 for each mild word, 2 for each strong one. English only. */
export function sentimentOf(text: string): number {
  const clauses = text
    .slice(0, TEXT_LENGTH_MAX)
    .toLowerCase()
    .replaceAll(/n['’]t\b/g, ' not')
    .split(/[.,;:!?\n]|\bbut\b/);
  // A summary tends to repeat its headline, so a term counts once in each sense.
  const scoreBySense = new Map<string, number>();
  for (const clause of clauses) {
    for (const [term, score] of scoresIn(clause)) {
      const sense = `${term}:${Math.sign(score)}`;
      if (!scoreBySense.has(sense)) scoreBySense.set(sense, score);
    }
  }
  return scoreBySense.values().reduce((sum, score) => sum + score, 0);
}

export interface Story {
  readonly headline: string;
  readonly summary: string;
}

export const sentimentOfStory = ({ headline, summary }: Story): number =>
  sentimentOf(`${headline}\n${summary}`);

function* scoresIn(clause: string): Iterable<readonly [term: string, score: number]> {
  const words: string[] = clause.match(/\p{L}+/gu) ?? [];
  let negatedUntil = -1;
  let confidence = 1;
  for (const [index, word] of words.entries()) {
    if (negations.has(word)) negatedUntil = index + NEGATION_REACH_WORDS;
    if (hedges.has(word)) confidence = 0.5;
    const scored = scoredWords.get(word);
    if (!scored) continue;
    const negated = index <= negatedUntil;
    const isBeaten = word === 'beaten' && ['by', 'at', 'in', undefined].includes(words[index + 1]);
    yield [scored.term, scored.score * confidence * (negated === isBeaten ? 1 : -1)];
    // "Fails to win" is bad news twice over, not a failure and a win that cancel out.
    const failsTo = scored.term === 'fail' && words[index + 1] === 'to' && !negated;
    negatedUntil = failsTo ? index + NEGATION_REACH_WORDS : -1;
  }
}
