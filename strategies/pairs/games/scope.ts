const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth'];
const NTH = `(${ORDINALS.join('|')}|\\d(?:st|nd|rd|th))`;

const numberOf = (nth: string): number => ORDINALS.indexOf(nth.toLowerCase()) + 1 || parseInt(nth);

const inTitle = (source: string): RegExp =>
  new RegExp(`(?:\\b(?:in|of) )?(?:\\bthe )?\\b(?:${source})\\b`, 'gi');

const PARTS: readonly (readonly [part: string, pattern: RegExp])[] = [
  ['innings', inTitle('(?:first|1st) (\\d|five) innings|first (5)(?= spread| total)|F(\\d)')],
  ['half', inTitle(`${NTH} half|([12])H`)],
  ['quarter', inTitle(`${NTH} quarter|([1-4])Q|Q([1-4])`)],
  ['period', inTitle(`${NTH} period`)],
  ['set', inTitle(`${NTH} set|set (\\d)(?![.\\d])`)],
  ['map', inTitle('(?:map|game) (\\d)(?![.\\d])')],
];

/** Takes the part of the game out of a title. */
export function takeScope(title: string): { scope: string; rest: string } {
  const found = new Set<string>();
  let rest = title;
  for (const [part, pattern] of PARTS) {
    rest = rest.replace(pattern, (...groups: unknown[]) => {
      const nth = groups.slice(1, -2).find((group) => group !== undefined) as string;
      found.add(`${part} ${/five/i.test(nth) ? 5 : numberOf(nth)}`);
      return '';
    });
  }
  // "Series" is also in the names of competitions.
  if (/\b(?:win|wins) (?:the |their )?series\b|\bseries winner\b|^series\b/i.test(rest)) found.add('series');
  if (/\b(?:to|will) (?:advance|qualify)\b/i.test(rest)) found.add('advancing');
  return {
    scope: [...found].join(', '),
    rest: rest
      .replace(/\( ?\)/g, '')
      .replace(/ +/g, ' ')
      .trim(),
  };
}

/** The part of the game that a Kalshi series stands for, as its titles do not always say. */
export function scopeOfSeries(series: string): string {
  const [, half, quarter, innings] =
    /(?:([12])h|([1-4])q|f([357]))(?:spread|total|btts|winner)?$/.exec(series) ?? [];
  if (half ?? quarter ?? innings)
    return half ? `half ${half}` : quarter ? `quarter ${quarter}` : `innings ${innings}`;
  return /series(?:spread)?$/.test(series) ? 'series' : series.endsWith('advance') ? 'advancing' : '';
}
