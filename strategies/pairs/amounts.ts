import { agreement, conflict, contrast, doubt, note, type Both, type Comparison } from './side.ts';

/** A threshold, a band or one exact value. */
export interface Amount {
  readonly low: number;
  readonly high: number;
  readonly includesLow: boolean;
  readonly includesHigh: boolean;
  /** `$`, `%`, `bps`, `f`, `c`, or empty. */
  readonly unit: string;
  readonly text: string;
  /** The size of a move or a win, which has no opposite: a cut of at most 25 is not "no cut of over 25". */
  readonly isMargin: boolean;
  /** Where a move ends, as in "cut to 3%". */
  readonly isLevel: boolean;
}

const SCALES: Record<string, number> = {
  k: 1e3,
  thousand: 1e3,
  m: 1e6,
  million: 1e6,
  b: 1e9,
  bn: 1e9,
  billion: 1e9,
  t: 1e12,
  trillion: 1e12,
};

const DIGITS = '\\d{1,3}(?:,\\d{3})+(?:\\.\\d+)?|\\d+(?:\\.\\d+)?';
const SCALE = '[kmbt]\\b|bn\\b| (?:thousand|million|billion|trillion)\\b';
const UNIT =
  '%| percent\\b| ?bps?\\b| basis points?\\b| ?(?:°| degrees?\\b) ?(?:fahrenheit|celsius|[fc])?\\b|°| dollars\\b';
const VALUE = `-?[$€£]?(?:${DIGITS})(?:${SCALE})?(?:${UNIT})?`;
const PARTS = new RegExp(`(-?)([$€£]?)(${DIGITS})(${SCALE})?(${UNIT})?`, 'i');

const BEFORE = {
  atLeast: 'at least|at or above|no (?:less|fewer) than|>=|≥',
  atMost: 'at most|at or below|no more than|up to|<=|≤',
  above: 'above|over|(?:more|greater|higher) than|exceeds?|surpass(?:es)?|>',
  below: 'below|under|(?:less|fewer|lower) than|<',
};
const AMOUNT = new RegExp(
  `(?:(?<margin>\\bby )|(?<level>\\bto ))?(?:(?<![a-z])(?:${Object.entries(BEFORE)
    .map(([name, words]) => `(?<${name}>${words})`)
    .join('|')}|exactly|(?<between>between)) ?)?` +
    `(?<![\\w.$-])(?<first>${VALUE})(?:(?<joint> ?- ?| to | and )(?<second>${VALUE}))?` +
    '(?:(?<orMore>\\+| or (?:more|above|higher|greater|over)\\b)|(?<orLess> or (?:less|fewer|below|lower|under)\\b))?' +
    `(?<lateUnit>${UNIT})?(?![\\w]|\\.\\d)`,
  'gi',
);

function unitOf(written: string): string {
  const unit = written.trim().toLowerCase();
  if (/^(?:°|degree)/.test(unit))
    return /c(?:elsius)?$/.test(unit) ? 'c' : /f(?:ahrenheit)?$/.test(unit) ? 'f' : '°';
  return unit === 'percent' ? '%' : unit === 'dollars' ? '$' : unit.startsWith('b') ? 'bps' : unit;
}

function valueOf(text: string): { number: number; scale: number | undefined; unit: string } {
  const [, sign, currency, digits, scale, unit = ''] = PARTS.exec(text)!;
  const number = Number(sign! + digits!.replaceAll(',', ''));
  return { number, scale: SCALES[scale?.trim().toLowerCase() ?? ''], unit: currency || unitOf(unit) };
}

const scaled = (number: number, scale = 1): number => Number((number * scale).toPrecision(12));

/** Takes the amounts out of a text. A small whole number with no unit or comparison is part of a name, and stays. */
export function takeAmounts(text: string): { amounts: Amount[]; rest: string } {
  const amounts: Amount[] = [];
  if (!/\d/.test(text)) return { amounts, rest: text };
  const rest = text.replace(AMOUNT, (whole, ...groups: unknown[]) => {
    const found = groups.at(-1) as Record<string, string | undefined>;
    const first = valueOf(found.first!);
    const second = found.second === undefined ? undefined : valueOf(found.second);
    const unit = first.unit || second?.unit || unitOf(found.lateUnit ?? '');
    const isBare = /^(?:by |to )?(?:\d{1,4}|\d+\.\d)$/i.test(whole);
    if (isBare || (found.joint === ' and ' && !found.between)) return whole;

    // In "$200-250b" the scale is said once for both.
    const value = scaled(
      first.number,
      first.scale ?? (second && first.number <= second.number ? second.scale : 1),
    );
    const isFloor = Boolean(found.above ?? found.atLeast ?? found.orMore);
    const isCeiling = Boolean(found.below ?? found.atMost ?? found.orLess);
    amounts.push({
      low: isCeiling ? -Infinity : value,
      high: isFloor ? Infinity : second ? scaled(second.number, second.scale) : value,
      includesLow: !isCeiling && (!found.above || Boolean(found.orMore)),
      includesHigh: !isFloor && (!found.below || Boolean(found.orLess)),
      unit,
      text: whole.trim(),
      isMargin: found.margin !== undefined,
      isLevel: found.level !== undefined,
    });
    return ' , ';
  });
  return { amounts, rest };
}

export interface Measure {
  /** Whole things are counted, so "over 1.5" is "2 or more". */
  readonly counts: boolean;
  /** A traded price, which almost never ends exactly on a threshold. */
  readonly isPrice: boolean;
  /** It is read once. A price that may cross a line at any time can be both above and below it. */
  readonly isReadOnce: boolean;
}

function asMeasured(amount: Amount, { counts, isPrice }: Measure): Amount {
  const { low, high, includesLow, includesHigh } = amount;
  if (counts) {
    const least = includesLow ? Math.ceil(low) : Math.floor(low) + 1;
    const most = includesHigh ? Math.floor(high) : Math.ceil(high) - 1;
    return { ...amount, low: least - 0.5, high: most + 0.5, includesLow: false, includesHigh: false };
  }
  // Kalshi writes "$100,000 or more" as above 99,999.99.
  const isCentShort = (value: number): boolean => isPrice && /\d9\.99$/.test(String(value));
  return {
    ...amount,
    ...(isCentShort(low) && !includesLow && { low: Math.ceil(low), includesLow: true }),
    ...(isCentShort(high) && { high: Math.ceil(high), includesHigh: false }),
  };
}

export const isOneSided = ({ low, high }: Amount): boolean => Number.isFinite(low) !== Number.isFinite(high);
export const edgeOf = ({ low, high }: Amount): number => (Number.isFinite(low) ? low : high);
export const includesEdge = (amount: Amount): boolean => amount.includesLow || amount.includesHigh;

function compareOne([kalshi, polymarket]: Both<Amount>, measure: Measure): Comparison {
  const [a, b] = [asMeasured(kalshi, measure), asMeasured(polymarket, measure)];
  const both = contrast('The threshold', `"${kalshi.text}"`, `"${polymarket.text}"`);
  const units = [a.unit, b.unit];
  const isSameUnit =
    a.unit === b.unit || units.includes('') || (units.includes('°') && /[fc]/.test(units.join()));
  if (!isSameUnit) return { findings: [doubt(`${both} The units differ.`)] };
  const passesLevel = [a, b].some(({ text }) => /^(?:above|below)\b/i.test(text));
  if (
    a.isMargin === b.isMargin
      ? a.isLevel !== b.isLevel && !isOneSided(a)
      : a.isLevel || b.isLevel || passesLevel
  )
    return { findings: [doubt(`${both} One may be a level, and the other the size of a move.`)] };

  const onTheLine = (agrees: boolean, inverted: boolean): Comparison => {
    const text = `${both} They pay differently on a result exactly at it.`;
    return {
      inverted,
      findings: [agrees || measure.counts ? agreement(both) : measure.isPrice ? note(text) : doubt(text)],
    };
  };
  if (a.low === b.low && a.high === b.high)
    return onTheLine(a.includesLow === b.includesLow && a.includesHigh === b.includesHigh, false);
  if (isOneSided(a) && isOneSided(b) && edgeOf(a) === edgeOf(b)) {
    return measure.isReadOnce && !a.isMargin && !b.isMargin
      ? onTheLine(includesEdge(a) !== includesEdge(b), true)
      : { findings: [conflict(`${both} Both can happen, or neither.`)] };
  }
  // "Over 4" may be "5 or more", and "reach 100" may be "100 or more".
  const isClose =
    isOneSided(a) && isOneSided(b)
      ? (a.high === b.high) !== (a.low === b.low) &&
        includesEdge(a) !== includesEdge(b) &&
        Math.abs(edgeOf(a) - edgeOf(b)) <= (a.unit === 'bps' ? 25 : 1)
      : (isOneSided(a) || isOneSided(b)) && edgeOf(a) === edgeOf(b) && (a.low === a.high || b.low === b.high);
  return { findings: [isClose ? doubt(both) : conflict(both)] };
}

export function compareAmounts([kalshi, polymarket]: Both<readonly Amount[]>, measure: Measure): Comparison {
  if (kalshi.length !== polymarket.length) {
    const list = (amounts: readonly Amount[]): string =>
      amounts.map(({ text }) => `"${text}"`).join(' and ') || 'none';
    return { findings: [doubt(contrast('The threshold', list(kalshi), list(polymarket)))] };
  }
  const isReadOnce = measure.isReadOnce && kalshi.length === 1;
  const each = kalshi.map((amount, index) =>
    compareOne([amount, polymarket[index]!], { ...measure, isReadOnce }),
  );
  return {
    findings: each.flatMap(({ findings }) => findings),
    inverted: each.some(({ inverted }) => inverted),
  };
}
