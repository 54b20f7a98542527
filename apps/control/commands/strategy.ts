import type { Command } from 'commander';
import type { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import type { ColumnMap } from '#connectors/recordings/index.ts';
import type { strategySchema } from '#desk/strategies/view.ts';
import { chooseCompany, companyOption } from './choose-company.ts';
import { requireServer, type Client } from './client.ts';
import { mapOption } from './map-option.ts';
import { dataDirOption, jsonOption, printJson } from './options.ts';
import { paramOption } from './param-option.ts';

const POINTS_PER_REQUEST = 2_000;

type Strategy = z.input<typeof strategySchema>;

interface DeskOptions {
  readonly dataDir: string;
  readonly company?: string;
  readonly json?: boolean;
}

function onDesk(command: Command): Command {
  return command.addOption(companyOption()).addOption(dataDirOption()).addOption(jsonOption());
}

async function connect({ dataDir, company }: DeskOptions): Promise<{ server: Client; desk: string }> {
  const server = await requireServer(dataDir);
  return { server, desk: await chooseCompany(server, company) };
}

function describe({ name, version, status, capital, fault }: Strategy): string {
  const standing = {
    shadow: 'forecasts in shadow',
    trading: `trades with up to $${capital} at risk`,
    paused: 'is paused',
    set_aside: `is set aside. ${fault}`,
  };
  return `${name} (version ${version}) ${standing[status]}`;
}

async function writeNew(nameOrFile: string, { json }: { json?: boolean }): Promise<void> {
  const { builtInStrategies } = await import('#strategies/built-in/index.ts');
  const name = nameOrFile.replace(/^.*[/\\]|\.ts$/g, '');
  if (builtInStrategies.has(name))
    throw new Refusal('conflict', `"${name}" is a built-in strategy. Give yours another name.`);
  const written = (await import('#desk/strategies/starter.ts')).writeStarter(nameOrFile);
  if (json) return printJson(written);
  const { file, tsconfig } = written;
  console.log(
    `Wrote ${file}${tsconfig ? `, and ${tsconfig} for your editor's types` : ''}. Edit it, and then:`,
  );
  console.log(`  vigil backtest RECORDING... --strategy ${file}\n  vigil strategy add ${file}`);
}

async function add(
  fileOrName: string,
  options: DeskOptions & { param?: Record<string, string> },
): Promise<void> {
  const { namesFile, readStrategyFile } = await import('#desk/strategies/load-file.ts');
  const code = namesFile(fileOrName) ? { source: readStrategyFile(fileOrName) } : { name: fileOrName };
  const { server, desk } = await connect(options);
  const strategy = await server.request<Strategy>('POST', `${desk}/strategies`, {
    ...code,
    params: options.param,
  });
  if (options.json) return printJson(strategy);
  console.log(`${describe(strategy)}.`);
  // Those left out go back to their defaults, which would otherwise pass unseen.
  const params = Object.entries(strategy.params).map(([key, value]) => `${key}=${value}`);
  if (params.length > 0) console.log(`Parameters: ${params.join(', ')}`);
  if (strategy.status === 'shadow') console.log("A person gives it capital on the desk's Strategies page.");
}

async function list(options: DeskOptions): Promise<void> {
  const { server, desk } = await connect(options);
  const { items } = await server.request<{ items: Strategy[] }>('GET', `${desk}/strategies`);
  if (options.json) return printJson({ items });
  console.log(items.map(describe).join('\n') || 'The desk has no strategy.');
}

async function sendSeries(file: string, options: DeskOptions & { map?: ColumnMap }): Promise<void> {
  const { readSeriesFile } = await import('#connectors/recordings/index.ts');
  const { rows, warnings } = await readSeriesFile(file, { map: options.map });
  for (const warning of warnings) console.error(`warning: ${warning}`);
  const { server, desk } = await connect(options);
  const stored = new Map<string, { name: string; points: number }>();
  for (const [name, all] of Map.groupBy(rows, (row) => row.name)) {
    for (let start = 0; start < all.length; start += POINTS_PER_REQUEST) {
      const points = all
        .slice(start, start + POINTS_PER_REQUEST)
        .map(({ atMs, value, marketId, eventId }) => ({
          ...{ at: new Date(atMs).toISOString(), value },
          ...(marketId === undefined ? { event: eventId } : { market: marketId }),
        }));
      stored.set(
        name,
        await server.request('POST', `${desk}/series/${encodeURIComponent(name)}`, { points }),
      );
    }
  }
  if (options.json) return printJson({ items: [...stored.values()], warnings });
  for (const { name, points } of stored.values())
    console.log(`${name}: the desk has ${points} of its points.`);
}

export function addStrategyCommand(program: Command): void {
  const strategy = program.command('strategy').description('write a pricing strategy, and add it to a desk');
  strategy
    .command('new')
    .description('write a strategy file to start from')
    .argument('[name]', 'its name, or the path of its file', 'my-strategy')
    .addOption(jsonOption())
    .action(writeNew);
  onDesk(strategy.command('add'))
    .description(
      'add a strategy to a running desk, where it forecasts in shadow until a person gives it capital',
    )
    .argument('<file or name>', 'a strategy file, or the name of a built-in strategy')
    .addOption(paramOption())
    .action(add);
  onDesk(strategy.command('list')).description("list a desk's strategies").action(list);
  onDesk(strategy.command('series'))
    .description('send your own timestamped values to a running desk, for its strategies to read')
    .argument('<file>', 'a CSV with time and value, and optionally name and market or event')
    .addOption(mapOption())
    .action(sendSeries);
}
