import { compareGrammar } from './grammar.ts';
import type { Reading } from './reading.ts';
import { swapsRoles } from './roles.ts';
import { agreement, conflict, contrast, doubt, note, sideNames, type Both, type Finding } from './side.ts';
import { quoted } from './text.ts';
import { kindWords, narrowing, optionalWords } from './vocabulary.ts';
import { keyOf, type Word } from './words.ts';

const keysOf = (words: Iterable<string>): Set<string> => new Set([...words].map(keyOf));
const [KINDS, NARROWING, OPTIONAL] = [keysOf(kindWords), keysOf(narrowing), keysOf(optionalWords)];
const ANYONE_ELSE = keysOf(['other', 'another', 'else', 'someone', 'field']);

const EDITION = /^\d\d(?:st|nd|rd|th)$/;

const show = (words: readonly Word[]): string => quoted(words.map(({ shown }) => shown));

/** One letter added, dropped or changed: a slip, or another person. */
function isSpeltAlike(one: string, other: string): boolean {
  if (Math.min(one.length, other.length) < 4 || /[\d:]/.test(one + other)) return false;
  let start = 0;
  while (start < one.length && one[start] === other[start]) start++;
  const [a, b] = [one.slice(start), other.slice(start)];
  return a === '' || b === '' || a.slice(1) === b || a === b.slice(1) || a.slice(1) === b.slice(1);
}

/** The words of `own` that `other` lacks and that are not mere manner. */
function unshared(own: readonly Word[], other: readonly Word[]): Word[] {
  const theirs = new Set(other.map(({ key }) => key));
  if (own.every(({ key }) => theirs.has(key))) return [];
  const joined = new Set(other.slice(1).map(({ key }, index) => other[index]!.key + key));
  const isSharedName = (word: Word | undefined): boolean =>
    word !== undefined && word.isName && theirs.has(word.key);
  return own.filter(({ key, link }, index) => {
    const [before, after] = [own[index - 1], own[index + 1]];
    if (theirs.has(key) || joined.has(key) || OPTIONAL.has(key)) return false;
    if (theirs.has(`${before?.key}${key}`) || theirs.has(`${key}${after?.key}`)) return false;
    // "A PGA major" is any of several, and in "major hurricanes" the word picks some out.
    // "Quill's party" is not Quill.
    const picksOut =
      link !== '' ||
      /^an?$/.test(before?.follows ?? '') ||
      (key === 'major' && after?.follows === key && !after.isName);
    if (KINDS.has(key) && !picksOut && (isSharedName(before) || (key === 'team' && isSharedName(after))))
      return false;
    // A ceremony's number says no more than its year, which is compared with the times.
    if (
      EDITION.test(key) &&
      !other.some((word) => EDITION.test(word.key)) &&
      /^(?:oscar|grammy|emmy)$/.test(after?.key ?? '')
    )
      return false;
    const isMiddleInitial = /^[a-z]$/.test(key) && index === 1 && isSharedName(before) && isSharedName(after);
    return !isMiddleInitial || other.some((word) => word.key.length === 1);
  });
}

/** A name that the rules give only as one of several choices is not what they require. */
const isRequired = (key: string, words: readonly Word[] = []): boolean =>
  words.some((word, index) => word.key === key && word.follows !== 'or' && words[index + 1]?.key !== 'or');

/** `readings` lets a name in one title be found in the other side's rules or ticker. */
export function compareWords(words: Both<readonly Word[]>, readings?: Both<Reading>): Finding[] {
  const findings: Finding[] = [];
  const lacking = [unshared(words[0], words[1]), unshared(words[1], words[0])] as const;
  const [kalshi, polymarket] = lacking.map((own, index) => {
    // With a rival name in the other title, the rules may be naming the opponent.
    const other = lacking[1 - index]!.some(({ isName }) => isName) ? undefined : readings?.[1 - index];
    const isImplied = ({ key, isName }: Word): boolean =>
      isName &&
      !NARROWING.has(key) &&
      (key === other?.question.league || isRequired(key, other?.rules?.words));
    const implied = own.filter(isImplied);
    if (implied.length > 0)
      findings.push(
        note(
          `Only ${sideNames[index]}'s title says ${show(implied)}, but ${sideNames[1 - index]}'s rules or ticker do.`,
        ),
      );
    return own.filter((word) => !implied.includes(word));
  }) as [Word[], Word[]];

  if (kalshi.length + polymarket.length > 0) {
    const [a, b] = [kalshi, polymarket].map((own) => own.filter(({ isName }) => isName)) as [Word[], Word[]];
    const isMisspelt = a.length === 1 && b.length === 1 && isSpeltAlike(a[0]!.key, b[0]!.key);
    const isOther =
      (a.length > 0 && b.length > 0 && !isMisspelt) ||
      [...kalshi, ...polymarket].some(({ key }) => NARROWING.has(key) && !/^(?:primary|nomine)/.test(key));
    const text =
      kalshi.length > 0 && polymarket.length > 0
        ? contrast('The titles', show(kalshi), show(polymarket))
        : `Only ${sideNames[kalshi.length > 0 ? 0 : 1]}'s title says ${show([...kalshi, ...polymarket])}.`;
    return [...findings, isOther ? conflict(text) : doubt(text)];
  }
  if (words[0].length === 0 || words[1].length === 0) return [doubt('A title names no subject.')];
  const voiced = words[0].find(
    ({ key, isPassive, isName }) =>
      !isName && words[1].some((word) => word.key === key && !word.isName && word.isPassive !== isPassive),
  );
  if (voiced)
    return [doubt(`The titles have other forms of ${show([voiced])}, which may change who does what.`)];
  if (swapsRoles(words))
    return [doubt('The titles have the same words, in an order that may change the meaning.')];
  if (words[0].some(({ key }) => ANYONE_ELSE.has(key)))
    return [doubt('Who counts as "other" depends on the outcomes that each venue lists.')];
  // A game's titles were taken apart by their own patterns.
  const grammar = readings ? compareGrammar(words) : [];
  if (grammar.length > 0) return grammar;
  return [...findings, agreement('The titles ask the same of the same subject.')];
}
