import { once } from 'node:events';
import { InvalidArgumentError, type Command } from 'commander';
import { faultNames } from '#connectors/simulators/common/faults.ts';
import { jsonOption } from './options.ts';
import { stopSignal } from './stop-signal.ts';

type Faults = Record<string, number>;

function parseSeed(given: string): number {
  if (!/^\d{1,9}$/.test(given)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(given);
}

/** One chance for every fault, or a list such as `lostReply=0.1,gap=0.02`. */
function parseFaults(given: string): Faults {
  const pairs = given.includes('=')
    ? given.split(',').map((each) => each.split('='))
    : faultNames.map((name) => [name, given]);
  return Object.fromEntries(
    pairs.map(([name = '', chance = '']) => {
      if (!faultNames.some((known) => known === name.trim()))
        throw new InvalidArgumentError(`The faults are ${faultNames.join(', ')}.`);
      if (chance.trim() === '' || !(Number(chance) >= 0 && Number(chance) <= 1))
        throw new InvalidArgumentError('A chance is from 0 to 1.');
      return [name.trim(), Number(chance)];
    }),
  );
}

export function addSimCommand(program: Command): void {
  program
    .command('sim')
    .description('run simulators of Kalshi, Polymarket and The Odds API on this machine')
    .option('--seed <number>', 'chooses the markets and the faults', parseSeed)
    .option(
      '--faults <chances>',
      'a chance for every fault, such as 0.02, or a list such as lostReply=0.1,gap=0.02',
      parseFaults,
    )
    .addOption(jsonOption())
    .action(async ({ json, ...options }: { json?: boolean; seed?: number; faults?: Faults }) => {
      const stopping = stopSignal();
      await using stack = new AsyncDisposableStack();
      const simulated = await (await import('../instance/simulators.ts')).startSimulators(stack, options);
      const { kalshi, polymarket } = simulated;
      const { startOddsSimulator } = await import('#connectors/simulators/odds/index.ts');
      const { url, key } = stack.adopt(await startOddsSimulator(options), (running) => running.close());
      const words = [
        `Kalshi: ${kalshi.url}`,
        `Its key id: ${kalshi.keyId}`,
        kalshi.privateKey,
        `Polymarket: ${polymarket.url}`,
        'Any wallet key works there.',
        `The Odds API: ${url}`,
        `Its key: ${key}`,
        'Ctrl-C stops them all.',
      ];
      console.log(json ? JSON.stringify({ ...simulated, odds: { url, key } }) : words.join('\n'));
      if (!stopping.aborted) await once(stopping, 'abort');
    });
}
