import { compareAmounts, type Measure } from './amounts.ts';
import { compareClauses, compareConditions } from './compare-rules.ts';
import { compareTimes } from './compare-times.ts';
import { compareWords } from './compare-words.ts';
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
import { assets } from './vocabulary.ts';

const says = ({ words }: Question, pattern: RegExp): boolean => words.some(({ key }) => pattern.test(key));

function measureOf(questions: Both<Question>): Measure {
  const isPrice = questions.some(({ words }) => words.some(({ key }) => assets.has(key)));
  const isReadOnce = questions.every((question) => {
    const { periods } = question;
    if (says(question, /^(?:reach|hit|dip|drop|fall|rise|go|cross|ever|any|win|cut|hike|high|low)$/))
      return false;
    // A statistic has one value for its month or quarter, but a price has many.
    const isStatistic = says(question, /^(?:cpi|gdp|inflation|unemployment|payroll|pce|total|averag|meet)$/);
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
  return { counts: false, isPrice, isReadOnce };
}

/** "Not" turns a simple question round. With "any", "or" or "both" it may cover only a part. */
function compareNegations(questions: Both<Question>): { inverted: boolean; findings: Finding[] } {
  const [kalshi, polymarket] = questions;
  if (kalshi.negations === polymarket.negations) return { inverted: false, findings: [] };
  const isSimple =
    kalshi.negations + polymarket.negations === 1 &&
    !questions.some(
      (question) =>
        question.joinsSubjects || says(question, /^(?:any|all|both|or|either|every|but|if|anyon)$/),
    );
  const text = 'One title denies what the other asks.';
  return {
    inverted: true,
    findings: [isSimple ? agreement(text) : doubt(`${text} The denial may cover only a part.`)],
  };
}

export function compareQuestions(readings: Both<Reading>): Comparison {
  const questions: Both<Question> = [readings[0].question, readings[1].question];
  const amounts = compareAmounts([questions[0].amounts, questions[1].amounts], measureOf(questions));
  const negations = compareNegations(questions);
  const wording = compareWords([questions[0].words, questions[1].words], readings);
  const findings = [...wording, ...amounts.findings, ...negations.findings, ...compareTimes(readings)];
  if (hasConflict(findings)) return { findings };

  // An open question has its answer when the other title's extra name is in its rules.
  const answered = wording.some(({ kind }) => kind === 'note') ? 1 : 0;
  if (questions.filter(({ isOpen }) => isOpen).length > answered)
    findings.push(doubt('A title does not say which answer is YES.'));
  const [first, second] = questions.map(({ quotations }) => quotations.join(' and '));
  if (first && second && first !== second) findings.push(doubt(contrast('The quoted words', first, second)));
  if (
    readings.filter(({ side }) => /\bprimary\b/i.test(side.title)).length === 1 &&
    questions.every((question) => says(question, /^nomine$/))
  )
    findings.push(
      note('One asks who wins the primary, and the other who is nominated. A winner can withdraw.'),
    );
  findings.push(...compareConditions(readings), ...compareClauses([readings[0].rules, readings[1].rules]));
  return {
    findings,
    inverted: amounts.inverted === undefined ? undefined : amounts.inverted !== negations.inverted,
  };
}
