import type { Command } from 'commander';
import { requireServer } from './client.ts';
import { dataDirOption, jsonOption, printJson } from './options.ts';

export function addSignInCommand(program: Command): void {
  program
    .command('sign-in')
    .description("print a new link that signs the instance's operator in")
    .addOption(dataDirOption())
    .addOption(jsonOption())
    .action(async ({ dataDir, json }: { dataDir: string; json?: boolean }) => {
      const server = await requireServer(dataDir);
      const me = await server.request<{ id: string }>('GET', '/me');
      const link = await server.request<{ path: string; expiresAt: string }>(
        'POST',
        `/people/${me.id}/sign-in-links`,
      );
      if (json) printJson({ url: server.url + link.path, expiresAt: link.expiresAt });
      else console.log(server.url + link.path);
    });
}
