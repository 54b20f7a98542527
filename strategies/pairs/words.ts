import { teamNames } from './games/teams.ts';
import { fillers, leagueHints, phrases, spellings, states } from './vocabulary.ts';

export interface Word {
  /** The same for every spelling and form of it. */
  readonly key: string;
  readonly shown: string;
  /** It was written with a capital or a digit. */
  readonly isName: boolean;
  /** As in "be sued", which is not "sue". */
  readonly isPassive: boolean;
  /** The word before it, even a small one, which can give its role: "to Texas", "and Iraq". */
  readonly follows: string | undefined;
  /** The preposition, "and" or "'s" that leads to it, or nothing. */
  readonly link: string;
  /** "a", "the", "its" or nothing. */
  readonly article: string;
}

const DISTRICT_CODE = new RegExp(`\\b(${states.map(({ code }) => code).join('|')})-?(\\d\\d?|AL)\\b`, 'g');
const DISTRICT_NAME = new RegExp(
  `\\b(${states.map(({ name }) => name).join('|')})(?:'s?)? (\\d\\d?|at-large)(?:st|nd|rd|th)? (?:congressional )?(?:district|(?=House))`,
  'gi',
);

/** Marks districts of the US House as one word, so that their numbers are not read as amounts. */
export function markDistricts(text: string): string {
  const mark = (code: string, number: string): string => ` District:${code}${Number(number) || 'AL'} `;
  return text
    .replace(DISTRICT_CODE, (_, code: string, number: string) => mark(code, number))
    .replace(DISTRICT_NAME, (_, name: string, number: string) =>
      mark(states.find((state) => state.name.toLowerCase() === name.toLowerCase())!.code, number),
    );
}

/** One key for a word's plural and its forms as a verb. */
export function keyOf(word: string): string {
  if (word.length <= 3 || !/[sdge]$/.test(word) || /\d/.test(word)) return word;
  const singular = word
    .replace(/ies$/, 'y')
    .replace(/(ch|sh|x|ss)es$/, '$1')
    .replace(/(?<![siu])s$/, '');
  return singular.length > 5 ? singular.replace(/ied$/, 'y').replace(/(?:ed|ing|e)$/, '') : singular;
}

function tokensOf(text: string): string[] {
  return (
    text
      // A first name, unlike the verb, comes after the start.
      .replace(/(?<=\b[Ww]ill )Will (?=[A-Z])/g, 'Willname ')
      .replace(/\b(?:[A-Z]\.){2,}/g, (initials) => initials.replaceAll('.', ''))
      .replace(/\bNo\. ?(?=\d)|#(?=\d)/g, '')
      .replace(/(?<![Mm]en|\b[A-Z])'s\b/g, '')
      .replace(/'/g, '')
      .replace(/&/g, ' and ')
      .replace(/(?<=\b[A-Z]{3,4})\/(?=[A-Z]{3,4}\b)/g, ' per ')
      .match(/District:\w+|\d+\.\d+|[\p{L}\d]+|,/gu) ?? []
  );
}

function withTeams(words: string[], league: string): string[] {
  const names = teamNames.get(league)!;
  const marked: string[] = [];
  for (let at = 0; at < words.length;) {
    const length = [4, 3, 2, 1].find(
      (each) => at + each <= words.length && names.has(words.slice(at, at + each).join(' ')),
    );
    marked.push(length ? `team:${names.get(words.slice(at, at + length).join(' '))!}` : words[at]!);
    at += length ?? 1;
  }
  return marked;
}

const BATCH_SIZE = 6;
/** Few phrases are in any one text, so one test passes over several. */
const BATCHES = Array.from({ length: Math.ceil(phrases.length / BATCH_SIZE) }, (_, index) => {
  const batch = phrases.slice(index * BATCH_SIZE, (index + 1) * BATCH_SIZE);
  return { any: new RegExp(batch.map(([from]) => from.source).join('|')), batch };
});

const NAMES_A_CONTEST =
  /^(?:democrat|republican|president|governor|senate|house|mayor|attorneygeneral|fed|bitcoin|ethereum|solana|al|nl|w?nba|nfl|mlb|nhl|oscar)$/;

const ARTICLES = new Map([
  ['a', 'a'],
  ['an', 'a'],
  ['the', 'the'],
  ['its', 'its'],
  ['their', 'its'],
  ['his', 'its'],
  ['her', 'its'],
]);
const LINKS = new Set(['to', 'of', 'for', 'in', 'on', 'at', 'as', 'and', 'x', 'with']);

/** The words that carry a text's meaning, in order. `league` is that of the market, where its id tells. */
export function wordsOf(text: string, league?: string): Word[] {
  const tokens = tokensOf(text);
  const capitals = new Map(
    tokens
      .filter((token) => /[A-Z\d]/.test(token))
      .map((token) => [spellings.get(token.toLowerCase()) ?? token.toLowerCase(), token]),
  );
  let line = ` ${tokens.map((token) => spellings.get(token.toLowerCase()) ?? token.toLowerCase()).join(' ')} `;
  for (const { any, batch } of BATCHES) {
    if (!any.test(line)) continue;
    for (const [from, to] of batch) {
      const rewritten = line.replace(from, to);
      if (rewritten !== line) line = rewritten.replace(/ +/g, ' ');
    }
  }

  let words = line.split(' ').filter((word) => word !== '');
  const hinted = /\b(?:[AN]L|[AN]FC|[AN]LCS|League)\b/.test(text)
    ? words.map((word) => leagueHints.get(word)).find(Boolean)
    : undefined;
  const played = words.find((word) => teamNames.has(word)) ?? hinted ?? league;
  if (played !== undefined && teamNames.has(played)) words = withTeams(words, played);
  const isRateDecision = / (?:fed|ecb|bank) /.test(line) && / (?:cut|hike|unchanged) /.test(line);
  const hasDistrict = words.some((word) => word.startsWith('district:'));

  const owned = text.includes("'s ") ? text.toLowerCase().match(/(?<=(?<!men)'s )\w+/g) : undefined;
  const leadOf = (index: number): Pick<Word, 'link' | 'article' | 'follows'> => {
    const article = ARTICLES.get(words[index - 1] ?? '') ?? '';
    const before = words[index - (article === '' ? 1 : 2)] ?? '';
    const link = LINKS.has(before) ? before : owned?.includes(words[index]!) ? "'s" : '';
    return { link, article, follows: words[index - (article === 'the' ? 2 : 1)] };
  };

  return [...words.keys()]
    .filter((index) => {
      const word = words[index]!;
      // In capitals, as in "Serie A" or "the WHO", a small word is a name.
      if (index > 0 && capitals.get(word) === word.toUpperCase() && /^[a-z]/.test(word) && /[a-z]/.test(text))
        return true;
      if (hasDistrict && /^(?:house|congressional|district|seat|race|election)$/.test(word)) return false;
      if (isRateDecision && /^(?:rate|decision|meeting)$/.test(word)) return false;
      if (isRateDecision && word === 'fed') return words.indexOf(word) === index;
      return !fillers.has(word) && word !== hinted;
    })
    .map((index) => ({ word: words[index]!, lead: leadOf(index) }))
    .map(({ word, lead }) => ({
      follows: lead.follows,
      link: lead.link,
      article: lead.article,
      key: word.includes(':') ? word : keyOf(word),
      shown:
        capitals
          .get(word)
          ?.replace(/^District:(\w\w)/, '$1-')
          .replace('Willname', 'Will') ??
        word.replace('team:', '').replace(/^(attorney|high|low)(?=general|temp)/, '$1 '),
      isName: capitals.has(word) || /[:\d]/.test(word) || NAMES_A_CONTEST.test(word),
      isPassive: word.endsWith('ed') && !capitals.has(word),
    }));
}
