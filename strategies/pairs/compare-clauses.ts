import { CANCELLATION, TIE, type Rules } from './rules.ts';
import { contrast, doubt, note, type Both, type Finding } from './side.ts';

/** Clauses and sources, which games have too. */
export function compareClauses([kalshi, polymarket]: Both<Rules | undefined>): Finding[] {
  if (!kalshi || !polymarket) {
    const lacking = kalshi ? 'Polymarket' : polymarket ? 'Kalshi' : 'either side';
    return [note(`No rules are known for ${lacking}, so the rules were not compared.`)];
  }
  const findings: Finding[] = [];
  for (const subject of new Set([...kalshi.clauses.keys(), ...polymarket.clauses.keys()])) {
    const [a, b] = [kalshi.clauses.get(subject), polymarket.clauses.get(subject)];
    if (a === b) continue;
    const text = `${subject} ${a ?? 'is not covered'} at Kalshi, and ${b ?? 'is not covered'} at Polymarket.`;
    // The venues differ on a cancelled game as a matter of course, and it is rare.
    findings.push(a === undefined || b === undefined || subject === CANCELLATION ? note(text) : doubt(text));
  }
  if (
    kalshi.sources.length > 0 &&
    polymarket.sources.length > 0 &&
    !kalshi.sources.some((source) => polymarket.sources.includes(source))
  )
    findings.push(
      doubt(contrast('The source', kalshi.sources.join(' and '), polymarket.sources.join(' and '))),
    );
  return findings;
}

export const agreeOnTies = ([kalshi, polymarket]: Both<Rules | undefined>): boolean =>
  kalshi?.clauses.has(TIE) === true && kalshi.clauses.get(TIE) === polymarket?.clauses.get(TIE);
