import type { Both } from './side.ts';
import { mutualWords } from './vocabulary.ts';
import { keyOf, type Word } from './words.ts';

type Words = readonly Word[];

const MUTUAL = new Set([...mutualWords].map(keyOf));

const placeIn = (words: Words, key: string): number => words.findIndex((word) => word.key === key);

const isPartedByVerb = (words: Words, from: number, to: number): boolean =>
  words.slice(from + 1, to).some(({ isName }) => !isName);

/** "To Texas" on one side is "to Ohio" on the other. */
const swapsObjects = (a: Words, b: Words): boolean =>
  ['to', 'with', 'from'].some((small) => {
    const [one, other] = [a, b].map((words) =>
      words.find(({ isName, follows }) => isName && follows === small),
    );
    return one !== undefined && other !== undefined && one.key !== other.key;
  });

function actorsOf(words: Words): Words {
  const verb = words.findIndex(({ isName }) => !isName);
  return verb < 0 ? [] : words.slice(0, verb);
}

/** One of two who act together on one side is acted upon on the other. */
function splitsActors(own: Words, other: Words): boolean {
  const [actors, theirs] = [actorsOf(own), actorsOf(other)];
  return (
    theirs.length > 0 &&
    actors.some(({ follows }) => follows === 'and') &&
    actors.some(({ key }) => placeIn(theirs, key) < 0)
  );
}

/** "Acme buys a rival" and "a rival buys Acme", where only one party has a name. */
const swapsWithUnnamed = (own: Words, other: Words): boolean =>
  own.length > 2 &&
  own[0]!.isName &&
  !other[0]!.isName &&
  /^(?:an?|any)$/.test(other[0]!.follows ?? '') &&
  isPartedByVerb(own, 0, placeIn(own, other[0]!.key));

/** "Russia invades Ukraine" and "Ukraine invades Russia" have the same words. */
export function swapsRoles([kalshi, polymarket]: Both<Words>): boolean {
  const shared = (own: Words, other: Words): Words => own.filter(({ key }) => placeIn(other, key) >= 0);
  const [a, b] = [shared(kalshi, polymarket), shared(polymarket, kalshi)];
  if (a.map(({ key }) => key).join() === b.map(({ key }) => key).join()) return false;
  const has = (key: string): boolean => placeIn(a, key) >= 0;
  // In a list, such as "cut, pause, cut" or "D Senate, R House", every place counts.
  const isList =
    a.filter(({ key }) => /^(?:\d|.$)/.test(key)).length > 1 ||
    [a, b].some((words) => new Set(words.map(({ key }) => key)).size < words.length);
  if (has('or') || has('ticket') || isList || (has('democrat') && has('republican'))) return true;

  const verbs = a.filter(({ isName }) => !isName);
  const names = a.filter(({ isName }) => isName).map(({ key }) => key);
  if (verbs.length === 1 && MUTUAL.has(verbs[0]!.key) && names.length === 2) return false;
  if (swapsObjects(a, b) || [splitsActors, swapsWithUnnamed].some((swaps) => swaps(a, b) || swaps(b, a)))
    return true;
  return names.some((first) =>
    names.some((second) => {
      const [a1, a2, b1, b2] = [placeIn(a, first), placeIn(a, second), placeIn(b, first), placeIn(b, second)];
      if (a1 >= a2 || b1 <= b2) return false;
      const [partedInA, partedInB] = [isPartedByVerb(a, a1, a2), isPartedByVerb(b, b2, b1)];
      // A name that is the subject on one side must not follow the verb on the other, behind a new subject.
      return (
        (partedInA && partedInB) ||
        (a1 === 0 && b2 === 0 && (partedInA || partedInB) && !has('win') && !has('nomine'))
      );
    }),
  );
}
