import { sentimentOf } from './sentiment.ts';
import { setOf, stemOf, wordsOf, type Word } from './words.ts';

/** The words of a proper name, such as `['kevin', 'warsh']`. */
export type Name = readonly string[];

/** What a market's title is about. */
export interface Topic {
  /** Whom YES is about. */
  readonly subject: Name;
  /** The other side of a game. */
  readonly rival: Name | undefined;
  readonly otherNames: readonly Name[];
  readonly keywords: readonly string[];
  /** Whether good or bad news of the subject says anything of the result. */
  readonly followsTone: boolean;
}

/** Grammar, dates, and the words in which any market is put. */
const fillers =
  setOf(`a about above after again against all an and another any are as at be become before below
  between by did do does down during each end fewer first for from get has have high higher hit how if in into is
  it its last least less low lower many more most much new next no not of on one or other out over reach than that
  the their there this to under until up v vs was what when where which who will with within yes
  january february march april may june july august september october november december jan feb mar apr jun jul
  aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday today day week month year
  am pm et est edt utc fc bps beat decision dip draw game goals market match matchup meeting moneyline points price
  pro runs say score scored set spread tie total win winner wins`);

/** These name nobody, though a title may give them a capital. */
const commonWords = setOf(`award best champion championship chair cut decrease election finals governor hike
  increase inflation maintain maintains mayor minister nomination nominee party president presidential primary
  prime rate rates season`);

const contest = /\b(win|wins|winner|beat|champion|nominee|elected|vs?)\b|^who will\b/i;
const game = /\s(vs?\.?|at|@|beat)\s/i;
/** A price, a count, a margin or a draw, which no tone can put on one side of its line. */
const threshold =
  /[$%°]|\d\.\d|^what\b|\b(above|below|over|under|than|between|spread|total|exactly|least|O\/U|margin|draw|tie|both)\b/i;

const isName = ({ text, isCapitalised }: Word): boolean =>
  isCapitalised && !fillers.has(text) && !commonWords.has(text);

function namesIn(words: readonly Word[]): Name[] {
  const names: string[][] = [];
  for (const [index, word] of words.entries()) {
    if (!isName(word)) continue;
    const before = word.startsPhrase ? undefined : words[index - 1];
    if (before && isName(before)) names.at(-1)!.push(word.text);
    else names.push(before?.text === 'new' && before.isCapitalised ? ['new', word.text] : [word.text]);
  }
  // Kalshi tells a city's teams apart by a letter, which no article uses.
  return names.map((name) => name.filter(({ length }) => length > 1)).filter(({ length }) => length > 0);
}

const overlap = (left: Name, right: Name): boolean =>
  left.every((word) => right.includes(word)) || right.every((word) => left.includes(word));

/** Kalshi's titles end in ": outcome", and Polymarket's may end in "(YES is outcome)". */
function split(title: string): { question: string; outcome: string | undefined } {
  const [, question = title, outcome] =
    /^(.*) \(YES is (.*)\)$/.exec(title) ?? /^(.*): ([^?]*)$/.exec(title) ?? [];
  return { question, outcome };
}

/** Undefined for a title that names nobody and nothing. */
export function topicOf(title: string): Topic | undefined {
  const { question, outcome } = split(title);
  const words = wordsOf(question);
  const names = namesIn(words);
  const [named] = namesIn(wordsOf(outcome ?? ''));
  const subject = named ?? names[0];
  if (!subject) return undefined;

  const others = names.filter((name) => !overlap(name, subject));
  const [before = '', , after = ''] = question.split(game);
  const sides = [namesIn(wordsOf(before)).at(-1), namesIn(wordsOf(after))[0]];
  const isGame = sides.every(Boolean) && sides.some((side) => overlap(side!, subject));
  const rival = isGame ? sides.find((side) => !overlap(side!, subject)) : undefined;
  const keywords = words
    .filter((word) => !isName(word) && !fillers.has(word.text) && /^\p{L}{3,}$/u.test(word.text))
    .map(({ text }) => text);
  const asksOfSuccess = rival !== undefined || contest.test(question) || sentimentOf(question) !== 0;
  // Two teams of one city differ only by the letter that was dropped.
  const isClear = (outcome === undefined || named !== undefined) && isGame === (rival !== undefined);
  return {
    subject,
    rival,
    otherNames: others.filter((name) => !rival || !overlap(name, rival)),
    keywords: [...new Map(keywords.map((word) => [stemOf(word), word])).values()],
    followsTone: asksOfSuccess && isClear && !threshold.test(title),
  };
}
