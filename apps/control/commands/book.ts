import type { Command } from 'commander';
import { Refusal } from '#base/errors.ts';
import { formatPrice, formatSize } from '#base/money/index.ts';
import type { ColumnMap } from '#connectors/recordings/index.ts';
import type { Depth, Level } from '#markets/book.ts';
import { mapOption } from './map-option.ts';

const LEVELS_IN_TABLE = 10;

export function addBookCommand(program: Command): void {
  program
    .command('book')
    .description("show a recording's order books, in YES terms")
    .argument('<paths...>', 'recordings, or folders of them')
    .option('--after <n>', 'stop after this many messages instead of at the end')
    .addOption(mapOption())
    .option('--json', 'print every level as JSON')
    .action(async (paths: string[], options: { after?: string; json?: boolean; map?: ColumnMap }) => {
      const messageCount = options.after === undefined ? undefined : readMessageCount(options.after);
      const { booksAfter } = await import('#connectors/recordings/index.ts');
      const { books, warnings } = await booksAfter(paths, messageCount, { map: options.map });
      for (const warning of warnings) process.stderr.write(`Warning: ${warning}\n`);
      process.stdout.write(`${options.json ? asJson(books) : asTables(books)}\n`);
    });
}

function readMessageCount(text: string): number {
  if (/^\d{1,15}$/.test(text) && Number(text) > 0) return Number(text);
  throw new Refusal('invalid_input', `--after takes a whole number from 1, not ${JSON.stringify(text)}.`);
}

const written = ([price, size]: Level): [string, string] => [formatPrice(price), formatSize(size)];

function asJson(books: Map<string, Depth>): string {
  const entries = [...books].map(([id, { bids, asks }]) => [
    id,
    { bids: bids.map(written), asks: asks.map(written) },
  ]);
  return JSON.stringify(Object.fromEntries(entries));
}

function asTables(books: Map<string, Depth>): string {
  if (books.size === 0) return 'No book has opened yet.';
  return [...books].map(([marketId, depth]) => [marketId, ...tableOf(depth)].join('\n  ')).join('\n\n');
}

function tableOf({ bids, asks }: Depth): string[] {
  const levelCount = Math.max(bids.length, asks.length);
  if (levelCount === 0) return ['The book is empty.'];
  const cellsOf = (level: Level | undefined): string[] => (level ? written(level) : ['', '']);
  const rows = [['Size', 'Bid', 'Ask', 'Size']];
  for (let index = 0; index < Math.min(levelCount, LEVELS_IN_TABLE); index++) {
    rows.push([...cellsOf(bids[index]).toReversed(), ...cellsOf(asks[index])]);
  }
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]!.length));
  const lines = rows.map((row) =>
    row
      .map((cell, column) => cell.padStart(widthOf(column)))
      .join('  ')
      .trimEnd(),
  );
  if (levelCount > LEVELS_IN_TABLE)
    lines.push(`${bids.length} bids and ${asks.length} asks in all: see --json.`);
  return lines;
}
