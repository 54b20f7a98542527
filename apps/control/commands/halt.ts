import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { messageOf } from '#base/errors.ts';
import { companyOption, companiesNamed } from './choose-company.ts';
import { requireServer, type Client } from './client.ts';
import { dataDirOption, jsonOption, printJson } from './options.ts';

const CONFIRM_WAIT_MS = 10_000;

interface Outcome {
  readonly companyId: string;
  readonly name: string;
  /** Orders whose cancel the venue has not yet confirmed. */
  readonly unconfirmed?: number;
  readonly error?: string;
}

/** Undefined for a company with no desk. */
async function halt(
  server: Client,
  { id, name }: { id: string; name: string },
  reason: string,
): Promise<Outcome | undefined> {
  const desk = `/companies/${id}/desk`;
  try {
    let { workingOrders } = await server.request<{ workingOrders: number }>('POST', `${desk}/state`, {
      state: 'halted',
      reason,
    });
    for (const deadline = Date.now() + CONFIRM_WAIT_MS; workingOrders > 0 && Date.now() < deadline;) {
      await sleep(200);
      ({ workingOrders } = await server.request<{ workingOrders: number }>('GET', desk));
    }
    return { companyId: id, name, unconfirmed: workingOrders };
  } catch (error) {
    return messageOf(error).includes('no trading desk')
      ? undefined
      : { companyId: id, name, error: messageOf(error) };
  }
}

export function addHaltCommand(program: Command): void {
  program
    .command('halt')
    .description(
      'stop all trading: cancel every working order and void the waiting approvals, on every desk or on one',
    )
    .addOption(companyOption('only this company'))
    .option('--reason <text>', 'for the audit trail', 'vigil halt')
    .addOption(dataDirOption())
    .addOption(jsonOption())
    .action(async (options: { dataDir: string; company?: string; reason: string; json?: boolean }) => {
      const server = await requireServer(options.dataDir);
      const companies = await companiesNamed(server, options.company);
      // All at once, so that one desk that fails or is slow does not keep another trading.
      const desks = (
        await Promise.all(companies.map((company) => halt(server, company, options.reason)))
      ).filter((each) => each !== undefined);
      if (options.json) printJson({ desks });
      for (const { name, unconfirmed, error } of options.json ? [] : desks) {
        console.log(`${name}: ${error ?? (unconfirmed ? `halting, ${unconfirmed} unconfirmed` : 'halted')}`);
      }
      if (desks.length === 0) throw new Error('There is no desk to halt.');
      if (desks.some(({ unconfirmed }) => unconfirmed !== 0))
        throw new Error('Not every desk has stopped. One that is halting keeps cancelling.');
    });
}
