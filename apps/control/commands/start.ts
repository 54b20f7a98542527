import { Option, type Command } from 'commander';
import { readSettings } from '#base/settings.ts';
import type { Instance, InstanceOptions, ProcessOptions } from '../instance/instance.ts';
import { mapOption } from './map-option.ts';
import { paperOption, replayOption, speedOption } from './options.ts';
import { runUntilSignal, withProcessOptions } from './process-options.ts';

const DEFAULT_PORT = 7420;
const marketChoices = ['paper', 'replay', 'speed'];

function greet({ url, signInUrl, notes }: Instance): void {
  const lines = [`Vigil is running at ${url}`, ...notes, '', `Sign in: ${signInUrl}`, '', 'Ctrl-C stops it.'];
  console.log(`\n${lines.join('\n')}\n`);
}

export function addStartCommands(program: Command): void {
  withProcessOptions(program.command('start'), DEFAULT_PORT)
    .description('run the database, the agents, the API and the desk')
    .addOption(new Option('--empty', 'do not import the fund').conflicts(marketChoices))
    .addOption(
      new Option('--sim', 'run the fund as a live desk, on simulated venues').conflicts(marketChoices),
    )
    .addOption(paperOption())
    .addOption(replayOption())
    .addOption(mapOption())
    .addOption(speedOption())
    .action((options: InstanceOptions) =>
      runUntilSignal(
        async () => (await import('../instance/instance.ts')).startInstance(readSettings(), options),
        greet,
        options.drain,
      ),
    );

  withProcessOptions(program.command('worker'), 0)
    .description('run agents and desks for the instance at DATABASE_URL')
    .action((options: ProcessOptions) =>
      runUntilSignal(
        async () => (await import('../instance/instance.ts')).startWorker(readSettings(), options),
        ({ url, roles }) =>
          console.log(`The worker is running at ${url}, with the roles: ${roles.join(', ') || 'none'}.`),
        options.drain,
      ),
    );
}
