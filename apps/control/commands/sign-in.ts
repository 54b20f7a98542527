import type { Command } from 'commander';
import { Refusal } from '#base/errors.ts';
import { requireServer, type Client } from './client.ts';
import { dataDirOption, jsonOption, printJson } from './options.ts';

interface SignInOptions {
  readonly dataDir: string;
  readonly email?: string;
  readonly resetPassword?: boolean;
  readonly json?: boolean;
}

async function personIdFor(server: Client, email: string | undefined): Promise<string> {
  if (email === undefined) return (await server.request<{ id: string }>('GET', '/me')).id;
  const person = (await server.list<{ id: string; email: string }>('/people')).find(
    (each) => each.email === email.toLowerCase(),
  );
  if (person) return person.id;
  throw new Refusal('not_found', `Nobody has the address ${email}.`);
}

export function addSignInCommand(program: Command): void {
  program
    .command('sign-in')
    .description("print a new link that signs the instance's operator in")
    .option('--email <address>', 'for this person instead')
    .option('--reset-password', 'also erase their password, and sign out their browsers')
    .addOption(dataDirOption())
    .addOption(jsonOption())
    .action(async ({ dataDir, email, resetPassword, json }: SignInOptions) => {
      const server = await requireServer(dataDir);
      const path = `/people/${await personIdFor(server, email)}/sign-in-links`;
      const link = await server.request<{ path: string; expiresAt: string }>('POST', path, { resetPassword });
      const { publicUrl } = await server.request<{ publicUrl: string | null }>('GET', '/machine');
      const url = (publicUrl ?? server.url) + link.path;
      if (json) printJson({ url, expiresAt: link.expiresAt });
      else console.log(url);
    });
}
