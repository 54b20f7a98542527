import type { Finding } from './review.ts';

type Judged = Pick<NonNullable<Finding['test']>, 'interval' | 'events' | 'eventsMin' | 'eventNoun'>;

const figure = (value: number): string => String(Number(value.toPrecision(2)));

/** Such as "-0.12 over 40 events (95% interval -0.2 to -0.03)". */
export function describeEstimate(
  value: number | null,
  { interval, events, eventsMin, eventNoun }: Judged,
): string {
  if (value === null || interval === null) return `${events} of the ${eventsMin} ${eventNoun}s needed`;
  return `${figure(value)} over ${events} ${eventNoun}s (95% interval ${interval.map(figure).join(' to ')})`;
}

export function describeFindings(findings: readonly Finding[]): string {
  return findings
    .flatMap(({ label, value, test }) =>
      test?.decides
        ? [`${label}: ${describeEstimate(value, test)}, against a standard of ${test.standard}.`]
        : [],
    )
    .join(' ');
}
