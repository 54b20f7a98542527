import type { Command } from 'commander';
import type { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import type { strategySchema } from '#desk/strategies/view.ts';
import { chooseCompany, companyOption } from './choose-company.ts';
import { requireServer, type Client } from './client.ts';
import { dataDirOption, jsonOption, printJson } from './options.ts';
import { paramOption } from './param-option.ts';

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
  const { readStrategyFile } = await import('#desk/strategies/load-file.ts');
  const isFile = /[/\\]|\.[cm]?[jt]s$/.test(fileOrName);
  const code = isFile ? { source: readStrategyFile(fileOrName) } : { name: fileOrName };
  const { server, desk } = await connect(options);
  const strategy = await server.request<Strategy>('POST', `${desk}/strategies`, {
    ...code,
    params: options.param,
  });
  if (options.json) return printJson(strategy);
  console.log(`${describe(strategy)}.`);
  if (strategy.status === 'shadow') console.log("A person gives it capital on the desk's Strategies page.");
}

async function list(options: DeskOptions): Promise<void> {
  const { server, desk } = await connect(options);
  const { items } = await server.request<{ items: Strategy[] }>('GET', `${desk}/strategies`);
  if (options.json) return printJson({ items });
  console.log(items.map(describe).join('\n') || 'The desk has no strategy.');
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
}
