import { InvalidArgumentError, Option, type Command } from 'commander';
import { withMarkets, type MarketChoice } from '../instance/market-choice.ts';
import { requireServer } from './client.ts';
import { mapOption } from './map-option.ts';
import { dataDirOption, jsonOption, paperOption, printJson, replayOption, speedOption } from './options.ts';
import { print, printTable, printWarnings } from './terminal.ts';

interface ImportOptions extends MarketChoice {
  readonly dataDir: string;
  readonly name?: string;
  readonly input?: Record<string, string>;
  readonly paused?: boolean;
  readonly approve?: boolean;
  readonly preview?: boolean;
  readonly json?: boolean;
}

interface Preview {
  readonly name: string;
  readonly mission: string;
  readonly agents: { name: string; role: string; runtime: string; monthlyBudget: string | null }[];
  readonly facts: string[];
  readonly skillFiles: string;
  readonly holds: { summary: string; shown: string }[];
}

export function inputOption(): Option {
  return new Option(
    '--input <name=value>',
    "answer one of the template's inputs, such as bankroll=2000",
  ).argParser((given, earlier: Record<string, string> | undefined) => {
    const [, name, value] = /^(\w+)=(.*)$/s.exec(given) ?? [];
    if (name === undefined) throw new InvalidArgumentError('It must be a name, = and a value.');
    return { ...earlier, [name]: value! };
  });
}

function printPreview({ name, mission, agents, facts, skillFiles, holds }: Preview): void {
  print(name, mission, '');
  const rows = agents.map((agent) => [
    agent.name,
    agent.role,
    agent.runtime,
    agent.monthlyBudget ?? 'no cap',
  ]);
  printTable(['AGENT', 'ROLE', 'RUNTIME', 'BUDGET'], rows, 'It has no agents.');
  print('', ...facts);
  if (skillFiles !== '')
    print('', 'Its agents get these skills at once:', skillFiles.replaceAll(/^/gm, '  | '));
  for (const { summary, shown } of holds)
    print('', `Needs your approval: ${summary}`, shown.replaceAll(/^/gm, '  | '));
  print('', 'Nothing was imported.');
}

export function addImportCommand(program: Command): void {
  program
    .command('import')
    .description('create a company from a template or a Paperclip package, on a running server')
    .argument('<template>', 'a bundled name such as prediction-market-fund, a file, a folder or a git URL')
    .option('--name <name>', "in place of the template's own")
    .addOption(inputOption())
    .option('--preview', 'show what it would make, with its commands, code and addresses, and import nothing')
    .option('--approve', 'turn its commands, code and addresses on at once')
    .addOption(paperOption())
    .addOption(replayOption())
    .addOption(mapOption())
    .addOption(speedOption())
    .option('--paused', 'pause every agent; the desk itself runs')
    .addOption(dataDirOption())
    .addOption(jsonOption())
    .action(async (source: string, options: ImportOptions) => {
      const loaded = await (await import('#core/templates/sources.ts')).loadTemplate(source);
      const { name, input: inputs, paused, approve, preview } = options;
      const body = { template: withMarkets(loaded.template, options), name, inputs, paused, approve };
      const server = await requireServer(options.dataDir);
      const reply = await server.request<Preview & { companyId: string; warnings: string[] }>(
        'POST',
        preview ? '/imports/preview' : '/imports',
        body,
      );
      const warnings = [...loaded.warnings, ...reply.warnings];
      if (options.json) return printJson({ ...reply, warnings });
      printWarnings(warnings);
      if (preview) printPreview(reply);
      else print(`Imported: ${server.url}/c/${reply.companyId}`);
    });
}
