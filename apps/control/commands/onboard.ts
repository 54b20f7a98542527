import type { Command } from 'commander';
import type { OnboardOptions } from './onboard-steps.ts';
import { inputOption } from './import.ts';
import { dataDirOption, jsonOption, printJson } from './options.ts';
import { print, printWarnings } from './terminal.ts';

export function addOnboardCommand(program: Command): void {
  program
    .command('onboard')
    .description('set up the database, the owner, a first company and a model key')
    .option('--yes', 'ask nothing: take the flags, DATABASE_URL, VIGIL_MODEL_KEY and the defaults')
    .option('--name <name>', "the owner's name")
    .option('--email <address>', "the owner's email address")
    .option(
      '--template <template>',
      'a bundled name, a file, a folder or a git URL',
      'prediction-market-fund',
    )
    .addOption(inputOption())
    .option('--provider <kind>', 'whose model key it is: anthropic, openai or none')
    .addOption(dataDirOption())
    .addOption(jsonOption())
    .action(async (options: OnboardOptions & { json?: boolean }) => {
      const { notes, warnings, companyId } = await (await import('./onboard-steps.ts')).onboard(options);
      if (options.json) return printJson({ companyId, warnings });
      printWarnings(warnings);
      print('', ...notes);
    });
}
