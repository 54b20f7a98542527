import { contrast, doubt, type Both, type Finding } from './side.ts';
import { quoted } from './text.ts';
import { mutualWords } from './vocabulary.ts';
import { keyOf, type Word } from './words.ts';

type Words = readonly Word[];

const MUTUAL = new Set([...mutualWords].map(keyOf));
/** These only say where a thing belongs, so "a recession in Chile" is "a Chile recession". */
const BELONGS = /^(?:in|of|for|at|'s)$/;
/** Links that add nothing after this word. */
const IDLE_AFTER = new Map([
  ['meet', ['with']],
  ['talk', ['to', 'with']],
  ['speak', ['to', 'with']],
  ['qualify', ['to', 'for']],
  ['nomine', ['for', 'in', 'of']],
  ['confirm', ['as']],
  ['out', ['as']],
]);

const isContest = (words: Words): boolean => words.some(({ key }) => /^(?:win|nomine|qualify)$/.test(key));

const phrase = (word: Word): string =>
  quoted([word.link, word.article, word.shown].filter((part) => part !== ''));

/** The small words before a word that both titles have. `ahead` is the word that it follows in each. */
function areLinkedAlike([one, other]: Both<Word>, ahead: Both<Word | undefined>): boolean {
  // "A top model" is one of several, and "the top model" is not.
  if (one.article !== other.article && one.article !== '' && other.article !== '') return false;
  if (one.link === other.link) return true;
  const links = [one, other].map(({ link }, at) =>
    IDLE_AFTER.get(ahead[at]?.key ?? '')?.includes(link) ? '' : link,
  );
  if (links[0] === links[1]) return true;
  const isAfterVerb =
    ahead[0]?.key === ahead[1]?.key && ahead[0]?.isName === false && !one.key.startsWith('district:');
  // Straight after a verb, the small word is part of its meaning: "rule on", "rule for", "win at".
  if (isAfterVerb) return one.isName && links.every((link) => /^(?:in|at)$/.test(link));
  return links.every((link) => link === '' || BELONGS.test(link));
}

/** For each word, the place where its phrase starts. */
function phraseStarts(words: Words): number[] {
  let start = 0;
  return words.map(({ link }, at) => (start = link === '' ? start : at));
}

/** Whether `own` may have these two words in the order opposite to `other`'s. */
function mayMove(own: Words, other: Words, early: number, late: number): boolean {
  const [starts, theirStarts] = [phraseStarts(own), phraseStarts(other)];
  const theirPlace = (at: number): number => other.findIndex(({ key }) => key === own[at]!.key);
  const { link } = own[starts[late]!]!;
  const isJoined = own.slice(early, late + 1).every(({ isName }) => isName) && link === 'and';
  if (isJoined) return other[theirStarts[theirPlace(early)]!]!.link === 'and';
  if (starts[late]! <= early || !BELONGS.test(link)) return false;
  const theirStart = theirStarts[theirPlace(early)]!;
  const isOnePhrase = theirStart === theirStarts[theirPlace(late)];
  // Two phrases that keep their own small words can come in either order.
  const keepsLinks =
    other[theirStart]!.link === own[starts[early]!]!.link &&
    other[theirStarts[theirPlace(late)]!]!.link === link;
  return isOnePhrase || keepsLinks;
}

function isOrderUnderstood(a: Words, b: Words): boolean {
  const places = a.map(({ key }) => b.findIndex((word) => word.key === key));
  // After the entrant, the rest names the contest, in any order.
  if (isContest(a) && a[0]!.key === b[0]!.key && a[0]!.isName) return true;
  // A rate decision has one actor.
  if (a.length === 2 && a.some(({ key }) => key === 'fed')) return true;
  return places.every((late, first) =>
    places.every(
      (early, second) =>
        second <= first || early >= late || mayMove(a, b, first, second) || mayMove(b, a, early, late),
    ),
  );
}

/** Titles with the same words can still differ in their small words or their order. Only known variations pass. */
export function compareGrammar([kalshi, polymarket]: Both<Words>): Finding[] {
  const shared = (own: Words, other: Words): Words =>
    own.filter(
      ({ key }, at) =>
        other.some((word) => word.key === key) && own.findIndex((word) => word.key === key) === at,
    );
  const [a, b] = [shared(kalshi, polymarket), shared(polymarket, kalshi)];
  const verbs = a.filter(({ isName }) => !isName);
  const isMutual = a.length === 3 && verbs.length === 1 && MUTUAL.has(verbs[0]!.key);
  const isReordered = a.some(({ key }, at) => key !== b[at]!.key);
  for (const one of a) {
    const other = b.find(({ key }) => key === one.key)!;
    const [ours, theirs] = [kalshi[kalshi.indexOf(one) - 1], polymarket[polymarket.indexOf(other) - 1]];
    const isParty = [one, other].every(({ link }) => /^(?:|and|x|with|to)$/.test(link));
    const isListed = isReordered && [one, other].every(({ link }) => /^(?:|and)$/.test(link));
    if ((isMutual && isParty) || isListed) continue;
    if (!areLinkedAlike([one, other], [ours, theirs]))
      return [doubt(contrast('The small words', phrase(one), phrase(other)))];
  }
  return !isReordered || isMutual || isOrderUnderstood(a, b)
    ? []
    : [doubt('The titles have the same words, in an order that may change the meaning.')];
}
