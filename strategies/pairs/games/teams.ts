import { plain } from '../text.ts';
import { rosters } from './rosters.ts';

const splitName = (name: string): string[] =>
  plain(name)
    .toLowerCase()
    .replace(/e-sports/g, 'esports')
    .replace(/['.&]/g, '')
    .split(/[^\p{L}\d]+/u)
    .filter((word) => word !== '' && word !== 'the');

const NAMES_KEPT = 5_000;
const namesRead = new Map<string, readonly string[]>();

/** A search compares the same few names many times over. */
function wordsOf(name: string): readonly string[] {
  let words = namesRead.get(name);
  if (!words) {
    if (namesRead.size >= NAMES_KEPT) namesRead.clear();
    namesRead.set(name, (words = splitName(name)));
  }
  return words;
}

/** Every name of a league's teams, to its nickname. A place with two teams names neither. */
function namesIn(roster: string): Map<string, string> {
  const names = new Map<string, string>();
  const shared = new Set<string>();
  for (const entry of roster.split(',')) {
    const [place = '', nickname = '', ...others] = entry.split('/').map((name) => wordsOf(name).join(' '));
    const initials = nickname.replace(/(\w)\w* ?/g, '$1');
    for (const name of [place, nickname, `${place} ${nickname}`, `${place} ${initials}`, ...others]) {
      if (names.has(name)) shared.add(name);
      names.set(name, nickname);
    }
  }
  for (const name of shared) names.delete(name);
  return names;
}

export const teamNames: ReadonlyMap<string, ReadonlyMap<string, string>> = new Map(
  Object.entries(rosters).map(([league, roster]) => [league, namesIn(roster)]),
);

export function nicknameOf(name: string, league: string | undefined): string | undefined {
  const names = teamNames.get(league ?? '');
  // Kalshi sometimes puts a code for the place, as in "MTL Canadiens".
  return (
    names?.get(wordsOf(name).join(' ')) ?? names?.get(wordsOf(name.replace(/^[A-Z]{2,3} /, '')).join(' '))
  );
}

/** The one league in which all of these are teams, each called by its nickname. */
export function leagueOfTeams(teams: readonly string[]): string | undefined {
  const leagues = [...teamNames.keys()].filter((league) =>
    teams.every((team) => {
      const nickname = nicknameOf(team, league);
      return nickname !== undefined && wordsOf(team).join(' ').endsWith(nickname);
    }),
  );
  return leagues.length === 1 ? leagues[0] : undefined;
}

const setOf = (words: string): Set<string> => new Set(words.split(' '));

const CLUB_WORDS = setOf(
  'fc cf sc ac afc as bc bk ca cd cr cs csd ec fk if is kf nk rc sk ss ssc sv club team esports gaming de del da do of and',
);

/** With one of these a name is another team's: Michigan State, Barcelona B, Western Kentucky. */
const MARKS_ANOTHER_TEAM = setOf(
  'state st tech am academy youth junior juniors jr women womens w ladies female fe gc ii iii 2 b reserves u17 u18 u19 u20 u21 u23 challengers ex north south east west northern southern eastern western central christian baptist international',
);

/** The words that tell a team from others. */
export function teamWords(name: string): string[] {
  const words = wordsOf(name);
  const telling = words.filter((word) => !CLUB_WORDS.has(word));
  return (telling.length > 0 ? telling : words).map((word, index) =>
    word === 'state' && index > 0 ? 'st' : word === 'utd' ? 'united' : word,
  );
}

/** The same words, in any order, as a player's names come in either. */
export const sameWords = (one: string, other: string): boolean =>
  teamWords(one).sort().join() === teamWords(other).sort().join();

/** Whether each word of `short` is one of `long` or the start of one, and one at least is whole. */
function abbreviates(short: readonly string[], long: readonly string[]): boolean {
  const unused = [...long];
  for (const word of short) {
    const isCut = (each: string): boolean => each.startsWith(word) && word.length <= 4 && !/\d/.test(word);
    const index = unused.includes(word) ? unused.indexOf(word) : unused.findIndex(isCut);
    if (index < 0 || (unused[index] !== word && MARKS_ANOTHER_TEAM.has(word))) return false;
    unused.splice(index, 1);
  }
  return short.some((word) => long.includes(word)) && !unused.some((word) => MARKS_ANOTHER_TEAM.has(word));
}

/**
 * Whether two names can be one team's or player's. Outside the listed leagues a short name fits any longer one, so
 * this identifies a game only together with the opponent and the date.
 */
export function sameTeam(one: string, other: string, league?: string): boolean {
  const [first, second] = [nicknameOf(one, league), nicknameOf(other, league)];
  if (first !== undefined && second !== undefined) return first === second;
  const [a, b] = [teamWords(one), teamWords(other)];
  if (a.length === 0 || b.length === 0) return false;
  if (a.join('') === b.join('')) return true;
  return (first ?? second) === undefined && (abbreviates(a, b) || abbreviates(b, a));
}

/** Which of a game's teams a name means, if it fits just one. */
export function teamIndex(
  name: string,
  teams: readonly (string | undefined)[],
  league?: string,
): 0 | 1 | undefined {
  for (const fits of [sameWords, sameTeam]) {
    const [first, second] = teams.map((team) => team !== undefined && fits(name, team, league));
    if (Boolean(first) !== Boolean(second)) return first ? 0 : 1;
  }
  return undefined;
}
