import { once } from 'node:events';
import { isIP } from 'node:net';
import { InvalidArgumentError, Option, type Command } from 'commander';
import type { Stoppable } from '#base/repeat.ts';
import { dataDirOption } from './options.ts';
import { stopSignal } from './stop-signal.ts';

/** Beyond the drain. */
const STOP_SECONDS_MAX = 17;

const wholeNumberUpTo =
  (max: number) =>
  (given: string): number => {
    if (!/^\d{1,5}$/.test(given) || Number(given) > max)
      throw new InvalidArgumentError(`It must be from 0 to ${max}.`);
    return Number(given);
  };

function parseHost(given: string): string {
  if (given === 'localhost') return '127.0.0.1';
  if (isIP(given) === 0) throw new InvalidArgumentError('It must be an IP address, such as 0.0.0.0.');
  return given;
}

/** What a server and a worker share. */
export function withProcessOptions(command: Command, defaultPort: number): Command {
  return command
    .addOption(dataDirOption())
    .addOption(
      new Option('--port <number>', 'the port; 0 picks a free one')
        .default(defaultPort)
        .argParser(wholeNumberUpTo(65_535)),
    )
    .addOption(new Option('--host <address>', 'listen here as well as on 127.0.0.1').argParser(parseHost))
    .addOption(
      new Option(
        '--roles <names...>',
        'the work that it takes: desk, general, research, quant, trader, risk, all (the default) or none',
      ).argParser((given, earlier: string[] | undefined) => [
        ...(earlier ?? []),
        ...given.split(',').map((role) => role.trim()),
      ]),
    )
    .addOption(
      new Option('--drain <seconds>', 'how long runs may go on after a signal to stop')
        .default(3)
        .argParser(wholeNumberUpTo(3_600)),
    );
}

export async function runUntilSignal<Running extends Stoppable>(
  start: () => Promise<Running>,
  greet: (running: Running) => void,
  drainSeconds = 0,
): Promise<void> {
  const stopping = stopSignal();
  const running = await start();
  if (!stopping.aborted) {
    greet(running);
    await once(stopping, 'abort');
  }

  console.error('Stopping.');
  setTimeout(
    () => {
      console.error('error: Vigil did not stop in time, so it was ended. The next start recovers.');
      process.exit(1);
    },
    (drainSeconds + STOP_SECONDS_MAX) * 1_000,
  ).unref();
  await running.stop();
}
