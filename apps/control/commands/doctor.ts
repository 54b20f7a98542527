import type { Command } from 'commander';
import type { Diagnosis } from '#connectors/venue/connection.ts';
import { chooseCompany, companyOption } from './choose-company.ts';
import { requireServer, type Client } from './client.ts';
import { dataDirOption, jsonOption, printJson } from './options.ts';
import { tryOrder } from './trial-order.ts';

type Finding = Diagnosis & { readonly venue?: string };

interface DoctorOptions {
  readonly dataDir: string;
  readonly company?: string;
  readonly trialOrder?: string;
  readonly kalshiDemo?: boolean;
  readonly json?: boolean;
}

const consequences = {
  none: 'They run unconfined, and can reach all that Vigil can.',
  'live-key': 'They are refused, since a company has a key to real money.',
  'provider-key':
    'They are refused until an owner of each company with a model key allows them, in Settings.',
};

async function checkMachine(server: Client): Promise<Finding> {
  const { confinement, localCodeBar } = await server.request<{
    confinement: { available: boolean; reason: string | null };
    localCodeBar: 'live-key' | 'provider-key' | null;
  }>('GET', '/machine');
  if (confinement.available)
    return { check: 'Confinement', status: 'ok', detail: "Agents' programs run confined." };
  return {
    check: 'Confinement',
    status: 'warning',
    detail: `Agents' programs cannot be confined: ${confinement.reason}. ${consequences[localCodeBar ?? 'none']}`,
    remedy: 'Run Vigil on Linux with bubblewrap installed.',
  };
}

async function examine({
  dataDir,
  company: given,
  trialOrder,
  kalshiDemo,
}: DoctorOptions): Promise<Finding[]> {
  const server = await requireServer(dataDir);
  const company = await chooseCompany(server, given);
  const findings = [
    await checkMachine(server),
    ...(await server.request<{ items: Finding[] }>('GET', `${company}/doctor`)).items,
  ];
  if (kalshiDemo)
    findings.push(
      ...(await server.request<{ items: Finding[] }>('POST', `${company}/doctor/kalshi-demo`)).items,
    );
  if (trialOrder !== undefined) findings.push(await tryOrder(server, company, trialOrder));
  return findings;
}

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description(
      "check this machine, and a desk's clock, region, keys, balances and allowances at its venues",
    )
    .addOption(companyOption())
    .option(
      '--trial-order <market>',
      'also place, approve and cancel one order of the least size, through the gate',
    )
    .option('--kalshi-demo', "also confirm, with play money on Kalshi's demo, what its documents leave open")
    .addOption(dataDirOption())
    .addOption(jsonOption())
    .action(async (options: DoctorOptions) => {
      const findings = await examine(options);
      const failures = findings.filter(({ status }) => status === 'failed').length;
      if (options.json) printJson({ ok: failures === 0, findings });
      for (const { venue = 'vigil', check, status, detail, remedy } of options.json ? [] : findings) {
        console.log(`${status.padEnd(8)}${venue.padEnd(12)}${check}: ${detail}`);
        if (remedy && status !== 'ok') console.log(`${' '.repeat(20)}${remedy}`);
      }
      if (failures > 0) throw new Error(`${failures} of ${findings.length} checks failed.`);
    });
}
