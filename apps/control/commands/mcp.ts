import type { Command } from 'commander';
import { relayMcp } from '#workers/runtimes/mcp-relay.ts';
import { chooseCompany, companyOption } from './choose-company.ts';
import { requireServer } from './client.ts';
import { dataDirOption } from './options.ts';

export function addMcpCommand(program: Command): void {
  program
    .command('mcp')
    .description("serve a company's tools to an MCP client, over standard input and output")
    .addOption(companyOption())
    .option('--only <subjects>', 'offer only the tools of these subjects, such as tickets,portfolio')
    .addOption(dataDirOption())
    .action(async ({ dataDir, company, only }: { dataDir: string; company?: string; only?: string }) => {
      // An agent's token cannot list companies.
      const own = company === undefined && process.env.VIGIL_COMPANY_ID?.trim();
      const path = own
        ? `/companies/${encodeURIComponent(own)}`
        : await chooseCompany(await requireServer(dataDir), company);
      const query = only === undefined ? '' : `?only=${encodeURIComponent(only)}`;
      await relayMcp(async () => {
        // Found afresh each time, because a restarted server has a new local token.
        const { url, token } = await requireServer(dataDir);
        return { url: `${url}/api/v1${path}/mcp${query}`, token };
      });
    });
}
