import { once } from 'node:events';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { readSettings } from '#base/settings.ts';
import type { Instance, InstanceOptions } from '../instance/instance.ts';
import { mapOption } from './map-option.ts';
import { dataDirOption, paperOption, replayOption, speedOption } from './options.ts';
import { stopSignal } from './stop-signal.ts';

const DEFAULT_PORT = 7420;
const STOP_TIMEOUT_MS = 20_000;

function parsePort(given: string): number {
  if (!/^\d{1,5}$/.test(given) || Number(given) > 65_535)
    throw new InvalidArgumentError('It must be from 0 to 65535.');
  return Number(given);
}

function greet({ url, signInUrl, notes }: Instance): void {
  const lines = [`Vigil is running at ${url}`, ...notes, '', `Sign in: ${signInUrl}`, '', 'Ctrl-C stops it.'];
  console.log(`\n${lines.join('\n')}\n`);
}

export function addStartCommand(program: Command): void {
  program
    .command('start')
    .description('run the database, the agents, the API and the desk')
    .addOption(dataDirOption())
    .addOption(
      new Option('--port <number>', 'the port on 127.0.0.1; 0 picks a free one')
        .default(DEFAULT_PORT)
        .argParser(parsePort),
    )
    .addOption(new Option('--empty', 'do not import the fund').conflicts(['paper', 'replay', 'speed']))
    .addOption(
      new Option('--sim', 'run the fund as a live desk, on simulated venues').conflicts([
        'paper',
        'replay',
        'speed',
      ]),
    )
    .addOption(paperOption())
    .addOption(replayOption())
    .addOption(mapOption())
    .addOption(speedOption())
    .action(async (options: InstanceOptions) => {
      const stopping = stopSignal();
      const { startInstance } = await import('../instance/instance.ts');
      const instance = await startInstance(readSettings(), options);
      if (!stopping.aborted) {
        greet(instance);
        await once(stopping, 'abort');
      }

      console.error('Stopping.');
      setTimeout(() => {
        console.error('error: Vigil did not stop in time, so it was ended. The next start recovers.');
        process.exit(1);
      }, STOP_TIMEOUT_MS).unref();
      await instance.stop();
    });
}
