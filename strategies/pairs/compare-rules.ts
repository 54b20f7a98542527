import { isoDate, yearOf } from './calendar.ts';
import { deadlineInRules } from './compare-times.ts';
import type { Reading } from './reading.ts';
import { CANCELLATION, TIE, type Rules } from './rules.ts';
import { conflict, contrast, doubt, note, sideNames, type Both, type Finding } from './side.ts';
import { quoted } from './text.ts';

/** A condition with one of these is met by something else than a condition without it. */
const TURNS = Object.entries({
  'an announcement': /\bannounc|\bconfirms an?\b/i,
  'what makes it NO': /resolves? (?:to )?"?no\b"? if/i,
  'a first round': /\b(?:first|1st) round\b/i,
  'the popular vote': /\bpopular vote\b/i,
  'a primary': /\bprimary\b|\bnominat|\bnominee/i,
  'a special election': /\bspecial election\b/i,
  'any moment': /\bat any (?:point|time)\b|\bever\b/i,
  'an average': /\baverage\b/i,
  'a core measure': /\bcore\b|less food and energy/i,
});

/** Clauses and sources, which games have too. */
export function compareClauses([kalshi, polymarket]: Both<Rules | undefined>): Finding[] {
  if (!kalshi || !polymarket) {
    const lacking = kalshi ? 'Polymarket' : polymarket ? 'Kalshi' : 'either side';
    return [note(`No rules are known for ${lacking}, so the rules were not compared.`)];
  }
  const findings: Finding[] = [];
  for (const subject of new Set([...kalshi.clauses.keys(), ...polymarket.clauses.keys()])) {
    const [a, b] = [kalshi.clauses.get(subject), polymarket.clauses.get(subject)];
    if (a === b) continue;
    const text = `${subject} ${a ?? 'is not covered'} at Kalshi, and ${b ?? 'is not covered'} at Polymarket.`;
    // The venues differ on a cancelled game as a matter of course, and it is rare.
    findings.push(a === undefined || b === undefined || subject === CANCELLATION ? note(text) : doubt(text));
  }
  if (
    kalshi.sources.length > 0 &&
    polymarket.sources.length > 0 &&
    !kalshi.sources.some((source) => polymarket.sources.includes(source))
  )
    findings.push(
      doubt(contrast('The source', kalshi.sources.join(' and '), polymarket.sources.join(' and '))),
    );
  return findings;
}

export const agreeOnTies = ([kalshi, polymarket]: Both<Rules | undefined>): boolean =>
  kalshi?.clauses.has(TIE) === true && kalshi.clauses.get(TIE) === polymarket?.clauses.get(TIE);

function compareDates(readings: Both<Reading>): Finding[] {
  const [a, b] = readings.map((reading) => deadlineInRules(reading)?.last);
  if (a !== undefined && b !== undefined) {
    const text = contrast("The rules' deadline", isoDate(a), isoDate(b));
    return a === b ? [] : [Math.abs(a - b) === 1 ? doubt(text) : conflict(text)];
  }
  const [first, second] = readings.map(({ rules }) => [
    ...new Set(
      rules!.periods
        .filter(({ hasYear }) => hasYear)
        .flatMap(({ first, last }) => [yearOf(first), yearOf(last)]),
    ),
  ]) as [number[], number[]];
  const isApart = first.length > 0 && second.length > 0 && !first.some((year) => second.includes(year));
  return isApart ? [doubt(contrast("The rules' year", first.join(' and '), second.join(' and ')))] : [];
}

/** A market pays by its rules, whatever its title says. */
function checkOwnDeadline(reading: Reading, index: number): Finding[] {
  const inTitle = reading.question.periods.find(
    ({ kind, hasYear, isVague }) => kind === 'by' && hasYear && !isVague,
  );
  const inRules =
    reading.rules?.periods.filter(({ kind, hasYear, isVague }) => kind === 'by' && hasYear && !isVague) ?? [];
  return inTitle && inRules.length > 0 && inRules.every(({ last }) => Math.abs(last - inTitle.last) > 1)
    ? [doubt(`${sideNames[index]}'s title says "${inTitle.text}", but its rules say "${inRules[0]!.text}".`)]
    : [];
}

/** What equal titles can hide in the sentence that says when each pays. */
export function compareConditions(readings: Both<Reading>): Finding[] {
  const [kalshi, polymarket] = [readings[0].rules, readings[1].rules];
  if (!kalshi || !polymarket) return readings.flatMap(checkOwnDeadline);
  const rules = [kalshi, polymarket];
  const findings = [...compareDates(readings), ...readings.flatMap(checkOwnDeadline)];

  const [a, b] = rules.map(({ amounts }) =>
    amounts.filter(({ unit }) => unit !== '').flatMap(({ low, high }) => [low, high].filter(Number.isFinite)),
  ) as [number[], number[]];
  const isNear = (one: number, other: number): boolean => Math.abs(one - other) <= Math.abs(one) * 1e-5;
  if (a.length > 0 && b.length > 0 && !a.some((one) => b.some((other) => isNear(one, other))))
    findings.push(doubt(contrast("The rules' threshold", a.join(' and '), b.join(' and '))));

  for (const [turn, mention] of TURNS) {
    const index = rules.findIndex(
      (own, at) =>
        mention.test(own.condition) &&
        !mention.test(`${readings[1 - at]!.side.title} ${rules[1 - at]!.text}`),
    );
    if (index >= 0) findings.push(doubt(`Only ${sideNames[index]}'s rules turn on ${turn}.`));
  }

  const [ours, theirs] = rules.map((own, index) => {
    const other = readings[1 - index]!;
    const known = new Set(
      [...other.question.words, ...other.rules!.words, ...readings[index]!.question.words].map(
        ({ key }) => key,
      ),
    );
    return own.words
      .filter(
        ({ key, shown, isName }) =>
          isName &&
          /^[A-Z]/.test(shown) &&
          !known.has(key) &&
          !other.rules!.text.includes(shown.toLowerCase()),
      )
      .map(({ shown }) => shown);
  }) as [string[], string[]];
  if (ours.length > 0 && theirs.length > 0)
    findings.push(doubt(contrast('Names in the rules', quoted(ours), quoted(theirs))));
  return findings;
}
