import { compareAmounts } from '../amounts.ts';
import { DAY_MS, easternDay, HOUR_MS, isoDate } from '../calendar.ts';
import { agreeOnTies, compareClauses } from '../compare-clauses.ts';
import { compareWords } from '../compare-words.ts';
import { questionOf } from '../question.ts';
import type { Reading } from '../reading.ts';
import { EXTRA_TIME, type Rules } from '../rules.ts';
import {
  agreement,
  conflict,
  contrast,
  doubt,
  hasConflict,
  note,
  sideNames,
  type Both,
  type Comparison,
  type Finding,
} from '../side.ts';
import type { Bet, Game } from './game.ts';
import { leagueNamed } from './leagues.ts';
import { sameTeam, sameWords, teamIndex, teamNames, teamWords } from './teams.ts';

/** Closer than the two games of a doubleheader ever start. */
const SAME_START_MS = 2 * HOUR_MS;

const matchup = ({ teams }: Game): string => teams.filter(Boolean).join(' v ');

/** `isSwapped` tells that Polymarket names the teams in the other order. */
function compareTeams([a, b]: Both<Game>): { finding: Finding; isSwapped?: boolean } {
  const both = contrast('The teams', matchup(a), matchup(b));
  const league = teamNames.has(a.league ?? '') ? a.league : b.league;
  const isWhole = a.teams[1] !== undefined && b.teams[1] !== undefined;
  const orders = (fits: (one: string, other: string, league?: string) => boolean): boolean[] =>
    [false, true].filter((isSwapped) => {
      const pairs = ([0, 1] as const)
        .map((index) => [a.teams[index], b.teams[isSwapped ? 1 - index : index]])
        .filter((names) => !names.includes(undefined));
      return pairs.length > 0 && pairs.every(([one, other]) => fits(one!, other!, league));
    });
  const [exact, loose] = [orders(sameWords), orders(sameTeam)];
  const fitting = exact.length === 1 ? exact : loose;
  if (fitting.length === 1) {
    // With no opponent to check, "Inter" could be Milan's or Miami's.
    const isSure = isWhole || exact.length === 1 || teamNames.has(league ?? '');
    return { finding: isSure ? agreement(both) : doubt(both), isSwapped: fitting[0]! };
  }
  const stems = ({ teams }: Game): Set<string>[] =>
    teams
      .filter((team) => team !== undefined)
      .map((team) => new Set(teamWords(team).map((word) => word.slice(0, 4))));
  const [few, many] = [stems(a), stems(b)].sort((one, other) => one.length - other.length);
  const isAlike = few!.every((team) => many!.some((other) => !team.isDisjointFrom(other)));
  return { finding: isAlike && !teamNames.has(league ?? '') ? doubt(both) : conflict(both) };
}

function compareLeagues([a, b]: Both<Game>): Finding[] {
  const [first, second] = [leagueNamed(a.league), leagueNamed(b.league)];
  if (a.sport && b.sport && a.sport !== b.sport) return [conflict(contrast('The sport', a.sport, b.sport))];
  // A code that is not listed is the venue's own, and tells only that it is none of the big leagues.
  const areKnown = (first && second) || teamNames.has(a.league ?? '') || teamNames.has(b.league ?? '');
  if (areKnown && a.league && b.league && a.league !== b.league)
    return [conflict(contrast('The league', a.league, b.league))];
  const isUnsaid = ({ league, women }: Game): boolean =>
    league === undefined && !women && (a.league ?? b.league) === 'wnba';
  return a.women === b.women || isUnsaid(a) || isUnsaid(b)
    ? []
    : [doubt("Only one says that it is a women's game.")];
}

function compareDates([a, b]: Both<Game>, readings: Both<Reading>): Finding {
  const playsDaily = a.sport === 'baseball' || b.sport === 'baseball';
  if (a.startMs !== undefined && b.startMs !== undefined) {
    const both = contrast('The start', new Date(a.startMs).toISOString(), new Date(b.startMs).toISOString());
    const gapMs = Math.abs(a.startMs - b.startMs);
    return gapMs < SAME_START_MS
      ? agreement(both)
      : playsDaily || gapMs > 1.5 * DAY_MS
        ? conflict(both)
        : doubt(both);
  }
  const [first, second] = [a, b].map(({ date }, index) => {
    const { closeAtMs } = readings[index]!.side;
    return date ?? (closeAtMs === undefined ? undefined : isoDate(easternDay(closeAtMs)));
  });
  if (first === undefined || second === undefined)
    return doubt('Nothing shows that both are about the same day.');
  const isStated = a.date !== undefined && b.date !== undefined;
  const both = contrast(isStated ? 'The date' : 'The date, or else the close', first, second);
  const gapDays = Math.abs(Date.parse(first) - Date.parse(second)) / DAY_MS;
  // A night game closes on the next day, when the same teams may be playing again.
  if (gapDays === 0) return isStated ? agreement(both) : playsDaily ? doubt(both) : note(both);
  // A market can close two weeks after its game, and a date can be that of another time zone.
  return gapDays > (isStated ? (playsDaily ? 0 : 1) : 21) ? conflict(both) : doubt(both);
}

function describe({ bet, teams }: Game): string {
  switch (bet.kind) {
    case 'winner':
      return `${bet.team === undefined ? 'one team' : teams[bet.team]} to win`;
    case 'draw':
      return 'a draw';
    case 'spread':
      return `${teams[bet.team]} ${bet.line > 0 ? '-' : '+'}${Math.abs(bet.line)}${bet.unit ? ` ${bet.unit}s` : ''}`;
    case 'total':
      return `${bet.over ? 'over' : 'under'} ${bet.line}${bet.unit ? ` ${bet.unit}s` : ''}`;
    case 'other':
      return `"${bet.text}"`;
  }
}

type Of<Kind extends Bet['kind']> = Extract<Bet, { kind: Kind }>;

function compareWinners(
  [a, b]: Both<Of<'winner'>>,
  games: Both<Game>,
  isSameTeam: boolean,
  hasTieRule: boolean,
  both: string,
): Comparison {
  if (a.team === undefined || b.team === undefined)
    return { findings: [doubt("Nothing says which team's win is YES.")] };
  const findings = b.assumed ? [note("Polymarket's YES is taken to be the team that it names first.")] : [];
  const leagues = games.map(({ league }) => leagueNamed(league)).filter((league) => league !== undefined);
  const canDraw =
    /^(?:half|quarter|period|innings|regulation)/.test(games[0].scope) ||
    (games[0].scope === '' &&
      (games.some(({ sport }) => sport === 'soccer') || leagues.some(({ draws }) => draws)));
  if (b.twoWay && canDraw && !hasTieRule)
    return {
      inverted: !isSameTeam,
      findings: [...findings, doubt(`${both} A draw may pay half at Polymarket and nothing at Kalshi.`)],
    };
  if (isSameTeam) return { inverted: false, findings: [...findings, agreement(both)] };
  if (canDraw && !b.twoWay) return { findings: [conflict(`${both} In a draw both lose.`)] };
  const isDecisive =
    canDraw ||
    leagues.length > 0 ||
    games[0].scope !== '' ||
    (b.twoWay && games.some(({ sport }) => /basketball|esports/.test(sport ?? '')));
  return {
    inverted: true,
    findings: [
      ...findings,
      isDecisive ? agreement(both) : doubt(`${both} They are opposites only if it cannot be drawn.`),
    ],
  };
}

function compareLines(
  [a, b]: Both<Of<'spread' | 'total'>>,
  games: Both<Game>,
  inverted: boolean,
  both: string,
): Comparison {
  if (a.line !== (inverted && a.kind === 'spread' ? -b.line : b.line)) return { findings: [conflict(both)] };
  if (a.unit && b.unit && a.unit !== b.unit) {
    const areAlike =
      /^(?:game map|goal point|point run)$/.test([a.unit, b.unit].sort().join(' ')) &&
      games[0].sport !== 'tennis';
    if (!areAlike) return { findings: [conflict(both)] };
  }
  // A tennis match has no more than five sets, and an esports match no more than five maps.
  const isAmbiguous =
    (!a.unit || !b.unit) &&
    Math.abs(a.line) < (a.kind === 'spread' ? 3 : 5) &&
    games.some(({ sport }) => /tennis|esports/.test(sport ?? ''));
  if (isAmbiguous) return { inverted, findings: [doubt(`${both} One does not say what it counts.`)] };
  if (Number.isInteger(a.line))
    return { inverted, findings: [doubt(`${both} A result exactly on the line may pay differently.`)] };
  return { inverted, findings: [agreement(both)] };
}

/** Any other bet is compared as a question in its own right. */
function compareOthers(bets: Both<Of<'other'>>, league: string | undefined): Comparison {
  const [a, b] = bets.map(({ text }) =>
    questionOf(
      {
        id: '',
        title: text
          .replace(/\b(?:record|get|have)\b/g, '')
          .replace(/\bO\/U\b|\bover\/under\b/i, / \(YES is Under/.test(text) ? 'under' : 'over')
          .replace(/ \(YES is (?:Over|Under)[^)]*\)$/, ''),
      },
      league,
    ),
  );
  const amounts = compareAmounts([a!.amounts, b!.amounts], {
    counts: true,
    isPrice: false,
    isReadOnce: false,
  });
  const findings = [...compareWords([a!.words, b!.words]), ...amounts.findings];
  const isWhole =
    a!.negations === b!.negations && (a!.amounts.length > 0 || a!.words.some(({ key }) => key === 'both'));
  return {
    inverted: false,
    findings: isWhole ? findings : [...findings, doubt('This kind of bet is not understood.')],
  };
}

function compareBets(games: Both<Game>, isSwapped: boolean, hasTieRule: boolean): Comparison {
  const [a, b] = [games[0].bet, games[1].bet];
  const both = contrast('YES', describe(games[0]), describe(games[1]));
  const isSameTeam = 'team' in a && 'team' in b && (a.team === b.team) !== isSwapped;
  if (a.kind === 'winner' && b.kind === 'winner')
    return compareWinners([a, b], games, isSameTeam, hasTieRule, both);
  if (a.kind === 'spread' && b.kind === 'spread') return compareLines([a, b], games, !isSameTeam, both);
  if (a.kind === 'total' && b.kind === 'total') return compareLines([a, b], games, a.over !== b.over, both);
  if (a.kind === 'other' && b.kind === 'other')
    return compareOthers([a, b], games[0].league ?? games[1].league);
  if (a.kind === 'draw' && b.kind === 'draw') return { inverted: false, findings: [agreement(both)] };
  return { findings: [a.kind === 'other' || b.kind === 'other' ? doubt(both) : conflict(both)] };
}

/** A market pays by its rules, and some titles have the other team. */
function checkOwnRules({ bet, teams, league }: Game, rules: Rules | undefined, venue: string): Finding[] {
  const condition = rules?.condition ?? '';
  const winner = /\bYes\b/.test(condition) ? /\bif (.{1,60}?) wins?\b/i.exec(condition)?.[1] : undefined;
  const team = winner === undefined ? undefined : teamIndex(winner, teams, league);
  return 'team' in bet && bet.team !== undefined && team !== undefined && team !== bet.team
    ? [doubt(`${venue}'s title is about ${teams[bet.team]}, but its rules pay YES on ${teams[team]}.`)]
    : [];
}

export function compareGames(games: Both<Game>, readings: Both<Reading>): Comparison {
  const { finding, isSwapped } = readings[1].game
    ? compareTeams(games)
    : { finding: note('Polymarket names no teams. A player has one game a day.'), isSwapped: false };
  const findings = [finding, ...compareLeagues(games), compareDates(games, readings)];
  const [a, b] = games.map(({ scope }) => scope || 'the whole game');
  if (a !== b) findings.push(conflict(contrast('The part played', a!, b!)));
  if (isSwapped === undefined || hasConflict(findings)) return { findings };
  const rules = [readings[0].rules, readings[1].rules] as const;
  findings.push(...games.flatMap((game, index) => checkOwnRules(game, rules[index], sideNames[index]!)));
  const isCutShort = rules.map((each) => each?.clauses.get(EXTRA_TIME) === 'does not count');
  if (
    isCutShort[0] !== isCutShort[1] &&
    games[0].scope === '' &&
    games.some(({ sport }) => sport && sport !== 'soccer')
  )
    findings.push(doubt('Only one leaves out overtime.'));
  const bets = compareBets(games, isSwapped, agreeOnTies(rules));
  return { inverted: bets.inverted, findings: [...findings, ...bets.findings, ...compareClauses(rules)] };
}
