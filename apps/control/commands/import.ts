import type { Command } from 'commander';
import { loadTemplate, withMarkets, type MarketChoice } from '../instance/template-files.ts';
import { requireServer } from './client.ts';
import { mapOption } from './map-option.ts';
import { dataDirOption, jsonOption, paperOption, printJson, replayOption, speedOption } from './options.ts';

interface ImportOptions extends MarketChoice {
  readonly dataDir: string;
  readonly name?: string;
  readonly paused?: boolean;
  readonly json?: boolean;
}

export function addImportCommand(program: Command): void {
  program
    .command('import')
    .description('create a company from a template, on a running server')
    .argument(
      '<template>',
      'a bundled name such as prediction-market-fund, a file, or a folder with a template.json',
    )
    .option('--name <name>', "in place of the template's own")
    .addOption(paperOption())
    .addOption(replayOption())
    .addOption(mapOption())
    .addOption(speedOption())
    .option('--paused', 'pause every agent; the desk itself runs')
    .addOption(dataDirOption())
    .addOption(jsonOption())
    .action(async (source: string, options: ImportOptions) => {
      const template = withMarkets(await loadTemplate(source), options);
      const server = await requireServer(options.dataDir);
      const imported = await server.request<{ companyId: string; warnings: string[] }>('POST', '/imports', {
        template,
        name: options.name,
        paused: options.paused,
      });
      if (options.json) return printJson(imported);
      for (const warning of imported.warnings) console.error(`warning: ${warning}`);
      console.log(`Imported: ${server.url}/c/${imported.companyId}`);
    });
}
