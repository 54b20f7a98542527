import { compareAmounts, isOneSided, type Amount, type Measure } from './amounts.ts';
import { isoDate, yearOf } from './calendar.ts';
import { deadlineInRules } from './compare-times.ts';
import type { Reading } from './reading.ts';
import { conflict, contrast, doubt, hasConflict, sideNames, type Both, type Finding } from './side.ts';
import { quoted } from './text.ts';
import type { Word } from './words.ts';

/** A condition with one of these is met by something else than a condition without it. */
const TURNS = Object.entries({
  'an announcement': /\bannounce[sd]?\b|\ban announcement\b|\bconfirms an?\b/i,
  'what makes it NO': /resolves? (?:to )?"?no\b"? if/i,
  'a first round': /\b(?:first|1st) round\b/i,
  'the popular vote': /\bpopular vote\b/i,
  'a primary': /\bprimary\b|\bnominat|\bnominee/i,
  'a special election': /\bspecial election\b/i,
  'any moment': /\bat any (?:point|time)\b|\bon any day\b|\bever\b|\bintraday\b|\bany\b.{0,30}\bcandle/i,
  'a majority':
    /\b(?<!simple )majority of (?:the )?(?:valid )?(?:seats|votes)|\b(?:50%|half) of the (?:valid )?vote|\boutright\b/i,
  'an average': /\baverage\b/i,
  'a core measure': /\bcore\b|less food and energy/i,
});

/** Steps and tests that a title often leaves unsaid. Two conditions that each turn on another one differ. */
const STEPS = Object.entries({
  signing: /\bsign(?:s|ed)?\b|\bbecomes? law\b|\benact/i,
  'a vote': /\bpass(?:es|ed)?\b|\bapprov(?:es|ed)\b|\bvotes? to\b/i,
  filing: /\bfile[sd]\b|\bintroduce[sd]\b/i,
  completion: /\bcomplete[sd]\b|\btakes? effect\b|\bbegins? trading\b/i,
  'an agreement': /\bagree[sd]\b|\bagreement\b/i,
  'a charge': /\bindict|\bcharged\b/i,
  'an arrest': /\barrest/i,
  'a conviction': /\bconvict|\bguilty\b/i,
  resigning: /\bresign/i,
  'leaving for any reason': /\bceases? to\b|\bleaves?\b|\bno longer\b/i,
  'a rise': /\b(?:raise|hike|increase)[sd]\b/i,
  'a fall': /\bcuts\b|\b(?:lower|decrease)(?:s|e?d)\b/i,
  'two quarters': /\bconsecutive quarters\b/i,
  'a declaration': /\bdeclare[sd]\b/i,
});

function compareSteps(readings: Both<Reading>): Finding[] {
  const [kalshi, polymarket] = [readings[0].rules!.condition, readings[1].rules!.condition];
  const onlyIn = (own: string, other: string): (typeof STEPS)[number] | undefined =>
    STEPS.find(([, mention]) => mention.test(own) && !mention.test(other));
  const a = onlyIn(kalshi, polymarket);
  const b = a && onlyIn(polymarket, kalshi);
  return a && b ? [doubt(contrast('What the rules turn on', a[0], b[0]))] : [];
}

const onlyLine = (amounts: readonly Amount[] = []): Amount[] | undefined =>
  amounts.length === 1 && isOneSided(amounts[0]!) ? [{ ...amounts[0]!, isLevel: false }] : undefined;

/** The rules' one threshold, against the other's and against its own title's. */
function compareLines(readings: Both<Reading>, measure: Measure, isTurned: boolean): Finding[] {
  const inRules = readings.map(({ rules }) => onlyLine(rules?.amounts));
  const findings = readings.flatMap(({ question }, index) => {
    const [stated, ruled] = [onlyLine(question.amounts), inRules[index]];
    if (!stated || !ruled || question.negations > 0) return [];
    const own = compareAmounts([stated, ruled], measure);
    return hasConflict(own.findings) || own.inverted
      ? [
          doubt(
            `${sideNames[index]}'s title says "${stated[0]!.text}", but its rules say "${ruled[0]!.text}".`,
          ),
        ]
      : [];
  });
  const [a, b] = inRules;
  const lone = a ?? b;
  const hasNoOther = readings.every(({ question, rules }) => rules && question.amounts.length === 0);
  if (lone && hasNoOther && readings[a ? 1 : 0].rules!.amounts.length === 0)
    return [doubt(`Only ${sideNames[a ? 0 : 1]}'s rules require "${lone[0]!.text}".`)];
  if (!a || !b || isTurned) return findings;
  const both = compareAmounts([a, b], measure);
  const differ = both.inverted || both.findings.some(({ kind }) => kind === 'conflict' || kind === 'doubt');
  return differ
    ? [...findings, doubt(contrast("The rules' threshold", `"${a[0]!.text}"`, `"${b[0]!.text}"`))]
    : findings;
}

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

/** A title's day, month or year, where its rules name only others of that kind. */
function checkOwnPeriod({ question, rules }: Reading, index: number): Finding[] {
  const [stated, ...more] = question.periods;
  if (!stated?.hasYear || more.length > 0 || !/^(?:day|span|year)$/.test(stated.kind)) return [];
  const inRules = rules?.periods.filter(({ hasYear }) => hasYear) ?? [];
  const isApart =
    inRules.some(({ kind }) => kind === stated.kind) &&
    inRules.every(({ first, last }) => last < stated.first || first > stated.last);
  return isApart
    ? [doubt(`${sideNames[index]}'s title says "${stated.text}", but its rules say "${inRules[0]!.text}".`)]
    : [];
}

/** A title that asks whether a line is ever reached, over rules that read it on one day. */
function checkOwnTouch({ question, rules }: Reading, index: number): Finding[] {
  const [day, ...more] = rules?.periods ?? [];
  const isReadOnce = day?.kind === 'day' && more.length === 0 && /^on /i.test(day.text);
  return isReadOnce && question.amounts.length > 0 && question.periods[0]?.kind === 'by'
    ? [
        doubt(
          `${sideNames[index]}'s title says "${question.periods[0].text}", but its rules say "${day.text}".`,
        ),
      ]
    : [];
}

/** The names in one side's condition that neither title nor the other's rules give. */
function namesOnlyIn(own: Reading, other: Reading): string[] {
  const lacks = (words: readonly Word[], key: string): boolean => words.every((word) => word.key !== key);
  return own
    .rules!.words.filter(
      ({ key, shown, isName }) =>
        isName &&
        !/^\d/.test(shown) &&
        lacks(own.question.words, key) &&
        lacks(other.question.words, key) &&
        !other.rules!.text.includes(shown.toLowerCase()) &&
        lacks(other.rules!.words, key),
    )
    .map(({ shown }) => shown);
}

/** What equal titles can hide in the sentence that says when each pays. `isTurned` titles ask opposite things. */
export function compareConditions(readings: Both<Reading>, measure: Measure, isTurned: boolean): Finding[] {
  const [kalshi, polymarket] = [readings[0].rules, readings[1].rules];
  const findings = [
    ...readings.flatMap(checkOwnDeadline),
    ...readings.flatMap(checkOwnPeriod),
    ...readings.flatMap(checkOwnTouch),
    ...compareLines(readings, measure, isTurned),
  ];
  if (!kalshi || !polymarket) return findings;
  const rules = [kalshi, polymarket];
  findings.push(...compareDates(readings), ...compareSteps(readings));

  const [a, b] = rules.map(({ amounts }) =>
    amounts.filter(({ unit }) => unit !== '').flatMap(({ low, high }) => [low, high].filter(Number.isFinite)),
  ) as [number[], number[]];
  const isNear = (one: number, other: number): boolean => Math.abs(one - other) <= Math.abs(one) * 1e-5;
  const isOneLine = rules.every(({ amounts }) => onlyLine(amounts)) && !isTurned;
  if (!isOneLine && a.length > 0 && b.length > 0 && !a.some((one) => b.some((other) => isNear(one, other))))
    findings.push(doubt(contrast("The rules' threshold", a.join(' and '), b.join(' and '))));

  for (const [turn, mention] of TURNS) {
    const index = rules.findIndex(
      (own, at) =>
        mention.test(own.condition) &&
        !mention.test(`${readings[1 - at]!.side.title} ${rules[1 - at]!.text}`),
    );
    // Both titles already say that a touch is enough.
    const isSaid =
      turn === 'any moment' &&
      readings.every(({ question }) => question.words.some(({ key }) => key === 'reach'));
    if (index >= 0 && !isSaid) findings.push(doubt(`Only ${sideNames[index]}'s rules turn on ${turn}.`));
  }

  const ours = namesOnlyIn(readings[0], readings[1]);
  const theirs = ours.length > 0 ? namesOnlyIn(readings[1], readings[0]) : [];
  if (theirs.length > 0) findings.push(doubt(contrast('Names in the rules', quoted(ours), quoted(theirs))));
  return findings;
}
