import type { Amount } from './amounts.ts';
import type { Reading } from './reading.ts';
import { SOURCE, type Rules } from './rules.ts';
import { contrast, doubt, sideNames, type Both, type Finding } from './side.ts';
import { quoted } from './text.ts';
import { formalWords, optionalWords } from './vocabulary.ts';
import { keyOf, wordsOf } from './words.ts';

const FORMAL = new Set([...formalWords, ...optionalWords].map(keyOf));
/** One venue's election pays on the count, and the other's on taking office. */
const WINNING = ['election', 'sworn', 'term'].map(keyOf);
/** "A tie counts" and "Ties will also qualify". */
const COUNTING = new Set(['also', 'count', 'qualify'].map(keyOf));
const SHOWN_MAX = 160;

const excerpt = (text: string): string =>
  quoted([text.length > SHOWN_MAX ? `${text.slice(0, SHOWN_MAX)}…` : text]);

const edgesOf = (amounts: readonly Amount[]): number[] =>
  amounts.flatMap(({ low, high }) => [low, high].filter(Number.isFinite));

/** What `own`'s condition says that neither title nor the other's condition does. */
function unmatchedInCondition(own: Reading, other: Reading): string[] {
  const [ours, theirs] = [own.rules!, other.rules!];
  const edges = edgesOf([...own.question.amounts, ...other.question.amounts, ...theirs.amounts]);
  const amounts = ours.amounts
    .filter((amount) =>
      edgesOf([amount]).some((edge) => edges.every((each) => Math.abs(each - edge) > Math.abs(edge) * 1e-5)),
    )
    .map(({ text }) => text);
  if (ours.wording === theirs.wording) return amounts;
  const known = new Set(
    [...own.question.words, ...other.question.words, ...theirs.words].map(({ key }) => key),
  );
  // Each title's own denial is compared with the titles.
  if (own.question.negations > 0) known.add('not');
  if (known.has('win')) for (const key of WINNING) known.add(key);
  const words = ours.words.filter(({ key }) => !known.has(key) && !FORMAL.has(key));
  return [...new Set(words.map(({ shown }) => shown)), ...amounts];
}

const gistOf = (text: string): string =>
  wordsOf(text)
    .map(({ key }) => key)
    .filter((key) => !FORMAL.has(key) && !COUNTING.has(key))
    .join(' ');

/** The first aside or further sentence of `own` that the other's rules do not have too. */
function unmatchedProviso(own: Reading, other: Reading): string | undefined {
  const theirs = other.rules!.provisos;
  const unmatched = own.rules!.provisos.filter((proviso) => !theirs.includes(proviso));
  if (unmatched.length === 0) return undefined;
  const gists = new Set(['', ...theirs.map(gistOf)]);
  return unmatched.find((proviso) => !gists.has(gistOf(proviso)));
}

/** A routine sentence on one side alone is no difference, but two that say other things are. */
function compareRoutine([kalshi, polymarket]: Both<Rules>): Finding[] {
  const sharesSource = kalshi.sources.some((source) => polymarket.sources.includes(source));
  return [...kalshi.routine].flatMap(([subject, ours]) => {
    const theirs = polymarket.routine.get(subject) ?? ours;
    return ours === theirs || (subject === SOURCE && sharesSource) || gistOf(ours) === gistOf(theirs)
      ? []
      : [doubt(contrast(subject, excerpt(ours), excerpt(theirs)))];
  });
}

/** Whatever one side's rules say and the other's do not is a doubt, unless it is known to be mere form. */
export function compareFinePrint(readings: Both<Reading>): Finding[] {
  const [kalshi, polymarket] = [readings[0].rules, readings[1].rules];
  if (!kalshi || !polymarket) return [];
  const findings = readings.flatMap((own, index) => {
    const other = readings[1 - index]!;
    const words = unmatchedInCondition(own, other);
    const said = words.length > 0 ? words.join(' ') : unmatchedProviso(own, other);
    return said === undefined ? [] : [doubt(`Only ${sideNames[index]}'s rules say ${excerpt(said)}.`)];
  });
  return [...findings, ...compareRoutine([kalshi, polymarket])];
}
