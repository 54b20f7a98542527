import { compareQuestions } from './compare-questions.ts';
import { compareGames } from './games/compare-games.ts';
import { gameOf } from './games/game.ts';
import { Reading, TITLE_READ } from './reading.ts';
import { doubt, findingKinds, type Both, type Comparison, type Finding, type Side } from './side.ts';

export const verdicts = ['same', 'different', 'unsure'] as const;

export interface Judgement {
  readonly verdict: (typeof verdicts)[number];
  /** Always given for the same. For an unsure pair, how it would be if it is the same. */
  readonly inverted: boolean | undefined;
  /** The gravest first. */
  readonly findings: readonly Finding[];
}

function compare(readings: Both<Reading>, isBrief: boolean): Comparison {
  const [kalshi, polymarket] = readings;
  if (readings.some(({ side }) => side.title.trim() === ''))
    return { findings: [doubt('A title is missing.')] };
  if (readings.some(({ side }) => side.title.length > TITLE_READ))
    return { findings: [doubt(`A title is longer than ${TITLE_READ} characters, and was not read.`)] };
  if (kalshi.game && polymarket.game) return compareGames([kalshi.game, polymarket.game], readings);
  const isOnPlayer =
    kalshi.game?.bet.kind === 'other' &&
    /^[A-Z][^: ]* [^:]+: .*\b(?:O\/U|Over) \d/.test(polymarket.side.title);
  const assumed = isOnPlayer ? gameOf(polymarket.side, false, kalshi.game.teams) : undefined;
  if (kalshi.game && assumed) return compareGames([kalshi.game, assumed], readings);

  const comparison = compareQuestions(readings, isBrief);
  if (!kalshi.game && !polymarket.game) return comparison;
  return { ...comparison, findings: [...comparison.findings, doubt('Only one could be read as a game.')] };
}

/** `isBrief` gives the same verdict sooner, with only some of the reasons for "different". */
export function judgeReadings(readings: Both<Reading>, isBrief = false): Judgement {
  const { findings, inverted } = compare(readings, isBrief);
  const sorted = findings.toSorted(
    (one, other) => findingKinds.indexOf(one.kind) - findingKinds.indexOf(other.kind),
  );
  const gravest = sorted[0]?.kind;
  if (gravest === 'conflict') return { verdict: 'different', inverted: undefined, findings: sorted };
  return {
    verdict: gravest === 'doubt' || inverted === undefined ? 'unsure' : 'same',
    inverted,
    findings: sorted,
  };
}

/** Whether two markets pay on the same outcome. They are the same only if every part of both is accounted for. */
export const judgePair = (kalshi: Side, polymarket: Side): Judgement =>
  judgeReadings([new Reading(kalshi, true), new Reading(polymarket, false)]);
