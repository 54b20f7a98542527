import type { Command } from 'commander';
import type { z } from 'zod';
import type { portfolioSchema } from '#desk/ledger/portfolio.ts';
import { print, printTable } from '../terminal.ts';
import { inCompany } from './in-company.ts';

export function addPositionsCommand(program: Command): void {
  inCompany(
    program.command('positions').description("show a desk's cash, equity and positions"),
    async (company) => {
      const portfolio = await company.request<z.input<typeof portfolioSchema>>('GET', '/portfolio');
      const { equity, cash, exposure, profit, positions } = portfolio;
      const rows = positions.map((each) => [
        each.market,
        each.outcome.toUpperCase(),
        each.size,
        each.cost,
        each.mark,
        each.profit,
        each.marketTitle,
      ]);
      company.show(portfolio, () => {
        print(`In dollars: equity ${equity}, cash ${cash}, at risk ${exposure}, profit ${profit}.`, '');
        printTable(
          ['MARKET', 'OUTCOME', 'SIZE', 'COST', 'MARK', 'PROFIT', 'TITLE'],
          rows,
          'There is no position.',
        );
      });
    },
  );
}
