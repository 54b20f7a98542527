import type { Command } from 'commander';
import { readSettings } from '#base/settings.ts';
import type { Verification } from '#core/audit/verify.ts';
import { findServer } from './client.ts';
import { dataDirOption, jsonOption, printJson } from './options.ts';

async function verify(dataDir: string): Promise<Verification> {
  const server = await findServer(dataDir);
  if (server) return server.request('GET', '/audit/verification');
  const { verifyStoredChains } = await import('../instance/offline-audit.ts');
  return verifyStoredChains(readSettings(), dataDir);
}

export function addAuditCommand(program: Command): void {
  program
    .command('audit')
    .description('work with the audit trail')
    .command('verify')
    .description('check that every audit chain is whole, with or without a running server')
    .addOption(dataDirOption())
    .addOption(jsonOption())
    .action(async ({ dataDir, json }: { dataDir: string; json?: boolean }) => {
      const verification = await verify(dataDir);
      if (json) printJson(verification);
      for (const { companyId, entries, signedThrough, problem, gaps } of verification.chains) {
        const chain = companyId === null ? 'The instance' : `Company ${companyId}`;
        if (problem !== null) console.error(`error: ${chain}: ${problem}`);
        else if (!json) console.log(`${chain}: whole. ${entries} entries, signed through ${signedThrough}.`);
        for (const { seq, from, to, keyLost, signed } of json ? [] : gaps) {
          const doubts =
            (keyLost ? ' The secret key was replaced.' : '') +
            (signed ? '' : ' This secret key did not sign it.');
          console.log(
            `  Entry ${seq} is a restore: what was recorded from ${from} to ${to} is lost.${doubts}`,
          );
        }
      }
      if (!verification.whole) process.exitCode = 1;
    });
}
