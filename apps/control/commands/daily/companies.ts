import type { Command } from 'commander';
import { requireServer } from '../client.ts';
import { dataDirOption, jsonOption, printJson } from '../options.ts';
import { printTable } from '../terminal.ts';

export function addCompaniesCommand(program: Command): void {
  program
    .command('companies')
    .description('list your companies')
    .addOption(dataDirOption())
    .addOption(jsonOption())
    .action(async ({ dataDir, json }: { dataDir: string; json?: boolean }) => {
      const companies = await (await requireServer(dataDir)).list<{ id: string; name: string }>('/companies');
      if (json) printJson(companies);
      else
        printTable(
          ['ID', 'NAME'],
          companies.map(({ id, name }) => [id, name]),
          'There is no company yet.',
        );
    });
}
