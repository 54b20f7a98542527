import { compareAmounts, type Measure } from './amounts.ts';
import { compareClauses } from './compare-clauses.ts';
import { compareFinePrint } from './compare-fine-print.ts';
import { compareConditions } from './compare-rules.ts';
import { compareMoments, compareTimes } from './compare-times.ts';
import { compareWords } from './compare-words.ts';
import { teamNames } from './games/teams.ts';
import type { Question } from './question.ts';
import type { Reading } from './reading.ts';
import {
  agreement,
  contrast,
  doubt,
  hasConflict,
  note,
  type Both,
  type Comparison,
  type Finding,
} from './side.ts';
import { assets, countedWords } from './vocabulary.ts';
import { keyOf } from './words.ts';

const COUNTED = new Set([...countedWords].map(keyOf));

const says = ({ words }: Question, pattern: RegExp): boolean => words.some(({ key }) => pattern.test(key));

function measureOf(questions: Both<Question>): Measure {
  const isPrice = questions.some(({ words }) => words.some(({ key }) => assets.has(key)));
  const isReadOnce = questions.every((question) => {
    const { periods } = question;
    if (says(question, /^(?:reach|hit|dip|drop|fall|rise|go|cross|ever|any|win|cut|hike|high|low)$/))
      return false;
    // A statistic has one value for its month or quarter, but a price has many.
    const isStatistic = says(
      question,
      /^(?:cpi|gdp|inflation|unemployment|payroll|pce|total|averag|meet|deliver|revenu|job)$/,
    );
    return (
      periods.length > 0 &&
      periods.every(
        ({ kind }) =>
          kind === 'day' ||
          (isStatistic && (kind === 'span' || says(question, /^(?:gdp|total|averag)$/)) && kind !== 'by') ||
          (kind === 'span' && says(question, /^fed$/)),
      )
    );
  });
  const counts = questions.every(
    ({ words, amounts }) =>
      words.some(({ key }) => COUNTED.has(key)) &&
      amounts.every(
        ({ low, high, unit }) =>
          /^[°fc]?$/.test(unit) && [low, high].filter(Number.isFinite).every(Number.isInteger),
      ),
  );
  // Seats are counted once, when all are won.
  const isTally =
    counts &&
    questions.every((question) => says(question, /^seat$/) && !says(question, /^(?:any|ever|reach)$/));
  return { counts, isPrice, isReadOnce: isReadOnce || isTally };
}

/** "Not" turns a simple question round. With "any", "or" or "both" it may cover only a part. */
function compareNegations(questions: Both<Question>): { inverted: boolean; findings: Finding[] } {
  const [kalshi, polymarket] = questions;
  if (kalshi.negations === polymarket.negations) return { inverted: false, findings: [] };
  const isSimple =
    kalshi.negations + polymarket.negations === 1 &&
    !questions.some(
      (question) => question.hasParts || says(question, /^(?:any|all|both|or|either|every|but|if|anyon)$/),
    );
  const text = 'One title denies what the other asks.';
  return {
    inverted: true,
    findings: [isSimple ? agreement(text) : doubt(`${text} The denial may cover only a part.`)],
  };
}

/** With `isBrief`, one conflict is reason enough. */
export function compareQuestions(readings: Both<Reading>, isBrief: boolean): Comparison {
  const questions: Both<Question> = [readings[0].question, readings[1].question];
  const wording = compareWords([questions[0].words, questions[1].words], readings);
  if (isBrief && hasConflict(wording)) return { findings: wording };
  const measure = measureOf(questions);
  const amounts = compareAmounts([questions[0].amounts, questions[1].amounts], measure);
  if (isBrief && hasConflict(amounts.findings)) return amounts;
  const negations = compareNegations(questions);
  const findings = [...wording, ...amounts.findings, ...negations.findings, ...compareTimes(readings)];
  if (hasConflict(findings)) return { findings };

  // An open question has its answer when the other title's extra name is in its rules.
  const answered = wording.some(({ kind }) => kind === 'note') ? 1 : 0;
  if (questions.filter(({ isOpen }) => isOpen).length > answered)
    findings.push(doubt('A title does not say which answer is YES.'));
  const leagues = new Set(
    questions
      .flatMap(({ league, words }) => [league ?? '', ...words.map(({ key }) => key)])
      .filter((key) => teamNames.has(key)),
  );
  if (leagues.size > 1 && questions.some(({ league }) => teamNames.has(league ?? '')))
    findings.push(doubt(`The tickers and titles name several leagues: ${[...leagues].join(' and ')}.`));
  const [first, second] = questions.map(({ quotations }) => quotations.join(' and '));
  if (first && second && first !== second) findings.push(doubt(contrast('The quoted words', first, second)));
  if (
    readings.filter(({ side }) => /\bprimary\b/i.test(side.title)).length === 1 &&
    questions.every((question) => says(question, /^nomine$/))
  )
    findings.push(
      note('One asks who wins the primary, and the other who is nominated. A winner can withdraw.'),
    );
  const inverted = amounts.inverted === undefined ? undefined : amounts.inverted !== negations.inverted;
  findings.push(
    ...compareMoments(readings, measure.isPrice),
    ...compareConditions(readings, measure, amounts.inverted === true || negations.inverted),
    ...compareClauses([readings[0].rules, readings[1].rules]),
  );
  // A known difference is the better reason, so this is said only where there is none.
  if (findings.every(({ kind }) => kind === 'note' || kind === 'agreement'))
    findings.push(...compareFinePrint(readings));
  return { findings, inverted };
}
