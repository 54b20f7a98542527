// `npm run chaos`: see docs/chaos.md.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { messageOf } from '#base/errors.ts';
import { Run, setStage, type Plan } from './run.ts';
import { summarise } from './summary.ts';

const FINDINGS_SHOWN = 30;

function wholeNumber(given: string): number {
  if (!/^\d{1,9}$/.test(given))
    throw new InvalidArgumentError('It must be a whole number of up to 9 digits.');
  return Number(given);
}

async function findProblems(folder: string, plan: Plan, enough: AbortSignal): Promise<string[]> {
  await using stack = new AsyncDisposableStack();
  const stage = await setStage(stack, folder, plan);
  const run = new Run(stage, plan);
  const { books, findings } = await run.play(enough);
  console.log(summarise(stage, run, books).join('\n'));
  return findings;
}

const plan = new Command('npm run chaos --')
  .description(
    "Trade on both simulators through crashes and faults, then audit Vigil's books against theirs.",
  )
  .option('--seed <number>', 'decides the orders, the prices and the faults', wholeNumber, 1)
  .option('--orders <number>', 'send at least this many orders', wholeNumber, 300)
  .option('--kills <number>', 'kill Vigil this many times', wholeNumber, 7)
  .option('--resend', 'send an order again when its reply is lost, which the auditor must catch', false)
  .parse()
  .opts<Plan>();

// An exit, unlike a signal, takes the Vigil processes with it.
for (const signal of ['SIGTERM', 'SIGHUP', 'SIGQUIT']) process.once(signal, () => process.exit(1));
const enough = new AbortController();
process.on('SIGINT', () => {
  if (!enough.signal.aborted) console.log('Stopping early, to audit what was done so far.');
  enough.abort();
});

const folder = mkdtempSync(path.join(tmpdir(), 'vigil-chaos-'));
const findings = await findProblems(folder, plan, enough.signal).catch((error: unknown) => [
  messageOf(error),
]);
const seconds = Math.round(performance.now() / 1_000);
if (findings.length === 0) {
  rmSync(folder, { recursive: true, force: true });
  console.log(`\nPASSED with seed ${plan.seed} in ${seconds} s. The auditor found nothing.`);
} else {
  console.log(`\nFAILED with seed ${plan.seed} in ${seconds} s. Findings: ${findings.length}`);
  for (const finding of findings.slice(0, FINDINGS_SHOWN)) console.log(`- ${finding}`);
  console.log(`The database and Vigil's log are kept in ${folder}`);
  process.exitCode = 1;
}
