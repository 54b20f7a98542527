import type { Command } from 'commander';
import type { Judgement } from '#strategies/pairs/judge.ts';
import { jsonOption, printJson } from './options.ts';
import type { PairLine } from './pairs-file.ts';

const TITLE_SHOWN = 200;
const MARKS = { conflict: '✗', doubt: '?', note: '·', agreement: '✓' };

const directionOf = (inverted: boolean): string => (inverted ? 'inverted' : 'aligned');

function asJson({ verdict, inverted, findings }: Judgement): object {
  const direction = verdict === 'same' ? directionOf(inverted!) : undefined;
  return { verdict, direction, reasons: findings.map(({ text }) => text) };
}

function asText({ line, kalshi, polymarket }: PairLine, { verdict, inverted, findings }: Judgement): string {
  return (
    [
      `Line ${line}: ${verdict}${verdict === 'same' ? `, ${directionOf(inverted!)}` : ''}`,
      `  Kalshi      ${kalshi.title.slice(0, TITLE_SHOWN)}`,
      `  Polymarket  ${polymarket.title.slice(0, TITLE_SHOWN)}`,
      ...findings
        .filter(({ kind }) => verdict !== 'different' || kind === 'conflict')
        .map(({ kind, text }) => `  ${MARKS[kind]} ${text}`),
    ]
      // A title must not be able to move the cursor.
      .map((text) => text.replace(/\p{Cc}/gu, ' '))
      .join('\n')
  );
}

async function judge(file: string, options: { json?: boolean }): Promise<void> {
  const [{ readPairs }, { judgePair }] = await Promise.all([
    import('./pairs-file.ts'),
    import('#strategies/pairs/judge.ts'),
  ]);
  const counts = { same: 0, unsure: 0, different: 0 };
  // Nothing is printed until the whole file has been read, so that a bad line leaves no half answer.
  const [documents, texts]: [object[], string[]] = [[], []];
  for await (const pair of readPairs(file)) {
    const judgement = judgePair(pair.kalshi, pair.polymarket);
    counts[judgement.verdict]++;
    if (options.json) documents.push(asJson(judgement));
    else texts.push(asText(pair, judgement));
  }
  const summary = Object.entries(counts).map(([verdict, count]) => `${count} ${verdict}`);
  if (options.json) printJson(documents);
  else console.log([...texts, `${summary.join(', ')}.`].join('\n\n'));
}

export function addPairsCommand(program: Command): void {
  program
    .command('pairs')
    .description('match markets across the venues')
    .command('judge')
    .description('say of each pair in a file whether its two markets are the same, and what differs')
    .argument('<file>', 'JSON Lines of {kalshi, polymarket}, each {id, title, rules?, closeTime?}')
    .addOption(jsonOption())
    .action(judge);
}
