import type { Command } from 'commander';
import { chooseCompany } from './choose-company.ts';
import { requireServer } from './client.ts';
import { dataDirOption, jsonOption, printJson } from './options.ts';
import { print } from './terminal.ts';

export function addTemplateCommands(program: Command): void {
  program
    .command('templates')
    .description('list the bundled templates, and the inputs that each asks for')
    .addOption(jsonOption())
    .action(async ({ json }: { json?: boolean }) => {
      const bundled = await (await import('#core/templates/extension.ts')).describeBundled();
      if (json) return printJson(bundled);
      for (const { id, name, description, inputs } of bundled) {
        print(
          `${id}: ${name}`,
          `  ${description}`,
          ...inputs.map(
            (each) => `  --input ${each.name}=${JSON.stringify(each.default ?? '')}  ${each.label}`,
          ),
          '',
        );
      }
    });
  program
    .command('export')
    .description('print a company as a template, without its keys or records')
    .argument('[company]', 'its id or name; needed when there are several')
    .addOption(dataDirOption())
    .addOption(jsonOption())
    .action(async (company: string | undefined, { dataDir }: { dataDir: string }) => {
      const server = await requireServer(dataDir);
      printJson(await server.request('GET', `${await chooseCompany(server, company)}/template`));
    });
}
