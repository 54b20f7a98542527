import {
  CLOCK,
  clockIn,
  dayOf,
  easternDay,
  instantOf,
  isoDate,
  MONTH,
  monthOf,
  nearestYear,
  withMonthNames,
  type Day,
} from '../calendar.ts';
import type { Side } from '../side.ts';
import { plain, splitYesLabel } from '../text.ts';
import { tickerOf, type Ticker } from '../ticker.ts';
import { codeOfSeries, leagueInText, leagueNamed, leagueOfCode, sportInText } from './leagues.ts';
import { scopeOfSeries, takeScope } from './scope.ts';
import { leagueOfTeams, teamIndex, teamNames, teamWords } from './teams.ts';
import { readGameTitle, splitMatchup, type GameTitle } from './title.ts';

export type Bet =
  /** With no team, nothing says whose win is YES. `assumed` marks Polymarket's habit of naming YES first. */
  | {
      readonly kind: 'winner';
      readonly team: 0 | 1 | undefined;
      readonly twoWay: boolean;
      readonly assumed: boolean;
    }
  | { readonly kind: 'draw' }
  /** YES is that the team's margin is above the line, which is below zero for a team that is given points. */
  | {
      readonly kind: 'spread';
      readonly team: 0 | 1;
      readonly line: number;
      readonly unit: string | undefined;
    }
  | {
      readonly kind: 'total';
      readonly over: boolean;
      readonly line: number;
      readonly unit: string | undefined;
    }
  /** Such as a player's figures, or a spread that states no line. */
  | { readonly kind: 'other'; readonly text: string };

export interface Game {
  /** Such as `nba`. For a league that is not in `leagues.ts`, the venue's own code. */
  readonly league: string | undefined;
  readonly sport: string | undefined;
  readonly women: boolean;
  /** Some markets name only the team that they are about. */
  readonly teams: readonly [string, string | undefined];
  /** `YYYY-MM-DD`, in US Eastern time where the start is known and otherwise as the venue states it. */
  readonly date: string | undefined;
  readonly startMs: number | undefined;
  /** Empty for the whole game, or such as `half 1`, `innings 5`, `map 2` or `series`. */
  readonly scope: string;
  readonly bet: Bet;
}

const TITLE_LENGTH_MAX = 400;
const WINNER_SERIES = /(?:game|match|fight|boxing|map|winner|series|advance|[12]h|[1-4]q|f[357])$/;
const RULES_READ = 600;
const DATE = `(${MONTH})\\.? (\\d\\d?)(?:st|nd|rd|th)?\\b(?:,? (20\\d\\d))?`;
const TITLE_DATE = new RegExp(
  `,? \\(?(?:(?:originally )?scheduled for |on )?\\b${DATE}(?:,? (?:at )?${CLOCK.source})?\\)?`,
  'i',
);
const RULES_DATE = new RegExp(`scheduled (?:for|on) ${DATE}(?:,? (?:at )?${CLOCK.source})?`, 'i');
const NAME = "[A-Z\\d][\\w.'&-]*(?: (?:[A-Z\\d][\\w.'&-]*|de|del|da|do|of))*";
const RULES_MATCHUPS = [
  /\b(?:wins?|in|of) the ((?:(?! the ).)+? (?:vs\.?|at) .+?) (?:women's |men's )?(?:professional|pro|college)\b/i,
  new RegExp(`\\b(?:game|match|fight) between (?:the )?(${NAME}) and (?:the )?(${NAME})`),
];

function scheduleOf(
  stated: RegExpExecArray | null,
  ticker: Ticker,
  closeAtMs: number | undefined,
): { day: Day | undefined; startMs: number | undefined } {
  const near = ticker.day ?? (closeAtMs === undefined ? undefined : easternDay(closeAtMs));
  if (!stated || (near === undefined && !stated[3])) return { day: ticker.day, startMs: ticker.startMs };
  const [month, date] = [monthOf(stated[1]!), Number(stated[2])];
  const day = dayOf(stated[3] ? Number(stated[3]) : nearestYear(month, date, near!), month, date);
  const clock = clockIn(stated[0]);
  const startMs = clock ? instantOf(day, clock) : day === ticker.day ? ticker.startMs : undefined;
  return { day: startMs === undefined ? day : easternDay(startMs), startMs };
}

function teamsInRules(rules: string): [string, string] | undefined {
  const [versus, between] = RULES_MATCHUPS.map((pattern) => pattern.exec(rules));
  return versus ? splitMatchup(versus[1]!, true) : between ? [between[1]!, between[2]!] : undefined;
}

/** 2 for a code whose letters run through the name from a word's start, 1 for the same initial, and otherwise 0. */
function fitOf(code: string, name = ''): number {
  const letters = code.replace(/\W/g, '').slice(0, 5).split('');
  if (new RegExp(`\\b${letters.join('.*')}`, 'i').test(name)) return 2;
  return name[0]?.toUpperCase() === letters[0] ? 1 : 0;
}

/** Kalshi's ticker has the teams' codes in the title's order, and ends with the code of the one that is YES. */
function teamOfTicker({ teamCodes, outcomeCode }: Ticker, teams: Game['teams']): 0 | 1 | undefined {
  if (!teamCodes || !outcomeCode || !/[A-Z]/.test(outcomeCode)) return undefined;
  const [isFirst, isLast] = [teamCodes.startsWith(outcomeCode), teamCodes.endsWith(outcomeCode)];
  if (isFirst === isLast) return undefined;
  const otherCode = isFirst ? teamCodes.slice(outcomeCode.length) : teamCodes.slice(0, -outcomeCode.length);
  const [own, other] = isFirst ? teams : [teams[1], teams[0]];
  // Some titles turn the order round, so the codes must fit the names better this way than the other.
  const straight = fitOf(outcomeCode, own) + fitOf(otherCode, other);
  return straight > fitOf(outcomeCode, other) + fitOf(otherCode, own) ? (isFirst ? 0 : 1) : undefined;
}

interface Clues {
  readonly title: GameTitle;
  readonly teams: Game['teams'];
  readonly league: string | undefined;
  readonly ticker: Ticker;
  readonly rules: string;
  /** The name of the outcome that is YES, where it is not "Yes". */
  readonly yes: string | undefined;
  readonly isKalshi: boolean;
}

function betOf({ title, teams, league, ticker, rules, yes, isKalshi }: Clues): Bet | undefined {
  const indexOf = (name: string | undefined): 0 | 1 | undefined =>
    name === undefined ? undefined : teamIndex(name, teams, league);
  const isTeam = (part: string): boolean =>
    indexOf(part) !== undefined &&
    teamWords(part).length <= teamWords(teams[indexOf(part)!]!).length + 2 &&
    !/\b(?:total|over|under|score|to|\d+\.5)\b|\+/i.test(part);
  const { line, unit, kind = 'winner' } = title;
  if (title.unread.length > 1 || title.unread.some((part) => kind !== 'winner' || !isTeam(part)))
    return undefined;
  const named = title.subject ?? title.unread[0];

  if (kind === 'draw') return { kind };
  if (kind === 'total')
    return line === undefined
      ? undefined
      : { kind, line, unit, over: title.over ?? !/^under/i.test(yes ?? '') };
  if (kind === 'spread') {
    const team = indexOf(named);
    if (team === undefined || line === undefined) return undefined;
    const isOpposite = yes !== undefined && indexOf(yes) !== team;
    return isOpposite ? { kind, team: team === 0 ? 1 : 0, line: -line, unit } : { kind, team, line, unit };
  }

  // Kalshi titles some events of other bets with the teams alone.
  if (ticker.teamCodes && !WINNER_SERIES.test(ticker.series ?? '')) return undefined;
  if (ticker.outcomeCode === 'TIE' && named === undefined) return { kind: 'draw' };
  const stated = yes ?? named;
  if (stated !== undefined) {
    const team = indexOf(stated);
    const twoWay = !isKalshi && (yes !== undefined || (named === undefined && title.twoWay === true));
    return team === undefined ? undefined : { kind, team, twoWay, assumed: false };
  }
  if (!isKalshi) return { kind, team: 0, twoWay: true, assumed: true };
  const team = indexOf(/^If (.+?) wins? /.exec(rules)?.[1]) ?? teamOfTicker(ticker, teams);
  return { kind, team, twoWay: false, assumed: false };
}

/**
 * The game that a market is about, and its bet. Undefined for a market that is about no single game.
 * `assumedTeams` stand in for those of a player's market that names none.
 */
export function gameOf(
  side: Side,
  isKalshi = /^(?:kalshi:|[A-Z][A-Z\d]+-)/.test(side.id),
  assumedTeams?: Game['teams'],
): Game | undefined {
  if (side.title.length > TITLE_LENGTH_MAX) return undefined;
  const { question, yes } = splitYesLabel(withMonthNames(plain(side.title)));
  const rules = withMonthNames(plain(side.rules?.slice(0, RULES_READ) ?? ''));
  const ticker = tickerOf(side);
  const [inTitle, inRules] = [TITLE_DATE.exec(question), RULES_DATE.exec(rules)];
  const isFixture =
    ticker.teamCodes !== undefined ||
    (!isKalshi && ticker.day !== undefined) ||
    /^(?:[12]H )?Spread: /.test(question) ||
    /\b(?:game|match|fight)\b[^.]*scheduled/i.test(rules);
  if (!isFixture && !/ (?:vs?\.?|versus|@|at|beat|defeat|against|win on) /i.test(question)) return undefined;

  // In a playoff, a leading "Game 3:" only counts the games.
  const { scope: statedScope, rest } = takeScope(question.replace(TITLE_DATE, '').replace(/^Game \d: /i, ''));
  const title = readGameTitle(rest, isFixture || / at .* winner\b/i.test(rest));
  // A player's market names the game last.
  const [, player, matchup] = /^(.+) in (?:the )?(.+ vs\.? [^?]+)\??$/.exec(rest) ?? [];
  const trailing = title.teams || matchup === undefined ? undefined : splitMatchup(matchup, false);
  const both = title.teams ?? trailing ?? (isFixture ? teamsInRules(rules) : undefined);
  const alone =
    title.unread.length === 0 && (isFixture || / win on /.test(question)) ? title.subject : undefined;
  const opponent =
    alone &&
    [...rules.matchAll(/resolve to "([^"]+)"/g)]
      .map((found) => found[1]!)
      .find((name) => !/^(?:yes|no|50-50)\.?$/i.test(name) && teamIndex(name, [alone]) === undefined);
  const teams: Game['teams'] | undefined = both ?? (alone === undefined ? assumedTeams : [alone, opponent]);
  if (!teams) return undefined;

  const code = ticker.series === undefined || !isFixture ? undefined : codeOfSeries(ticker.series);
  const text = `${question} ${rules}`;
  const named = (code === undefined ? undefined : leagueOfCode(code)) ?? leagueInText(text);
  const league = named?.name ?? code ?? (both && leagueOfTeams(both));
  const { day, startMs } = scheduleOf(inRules ?? inTitle, ticker, side.closeAtMs);
  // "Will A beat B" is also asked of candidates and companies.
  if (!isFixture && league === undefined && !/ (?:vs?\.?|@|win on) /i.test(question)) return undefined;

  const isOneGame = teamNames.has(league ?? '') && league !== 'mlb';
  const sport = leagueNamed(league)?.sport ?? sportInText(text);
  // In soccer, regulation time is what every market means.
  const isRegulation =
    sport !== undefined && sport !== 'soccer' && /\breg(?:ulation)? time\b/i.test(question);
  const scope =
    (isOneGame ? statedScope.replace(/^map \d$/, '') : statedScope) ||
    scopeOfSeries(ticker.series ?? '') ||
    (isRegulation ? 'regulation' : '');
  const bet = trailing ? undefined : betOf({ title, teams, league, ticker, rules, yes, isKalshi });
  const remainder = trailing
    ? player!
    : [' vs. ', ' vs ', ' v ', ' at ', ' @ '].reduce(
        (left, joint) => left.replace(teams.join(joint), ''),
        rest,
      );
  return {
    league,
    sport,
    women:
      league !== 'tennis' && (/^(?:wnba|nwsl|ncaawb)$/.test(league ?? '') || /\bwomen|\(W\)/i.test(text)),
    teams,
    date: day === undefined ? undefined : isoDate(day),
    startMs,
    scope,
    bet: bet ?? {
      kind: 'other',
      text: `${remainder.replace(/^[ :-]+/, '')}${yes === undefined ? '' : ` (YES is ${yes})`}`,
    },
  };
}
