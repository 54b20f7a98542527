// The program that holds one plug-in strategy inside its confinement. It reads a line of JSON, and answers with one.
import { isBuiltin, registerHooks } from 'node:module';
import { createInterface } from 'node:readline';
import { messageOf } from '#base/errors.ts';
import { pricingFailure, runStrategy, type PricingResult } from '#strategies/pricing/run.ts';
import type { Strategy } from '#strategies/strategy.ts';
import { describeValue } from '#strategies/wording.ts';
import { loadStrategySource } from '../load-file.ts';
import { manifestSchema } from '../manifest.ts';
import { PRICE_CPU_MS_MAX, type LoadReply, type LoadRequest, type PriceRequest } from './protocol.ts';

const STRATEGY_URL = 'file:///strategy.ts';

const writeReply = process.stdout.write.bind(process.stdout);
// What the strategy prints must not be taken for a reply.
process.stdout.write = process.stderr.write.bind(process.stderr);

// The packages that Vigil provides are resolved before this is asked.
registerHooks({
  resolve(specifier, context, next) {
    if (context.parentURL !== STRATEGY_URL || isBuiltin(specifier)) return next(specifier, context);
    throw new Error(
      `it imports "${specifier}". On a desk a strategy is one file, which may import only vigil-desk/strategy and technicalindicators.`,
    );
  },
});

let strategy: Strategy | undefined;
let strayError: string | undefined;

async function load({ source }: LoadRequest): Promise<LoadReply> {
  try {
    strategy = await loadStrategySource(source, STRATEGY_URL, 'The strategy');
    // Left to end the process, it would go unreported and cost a fresh start at every price.
    process.on('uncaughtException', (error) => (strayError ??= describeValue(error)));
    return { manifest: manifestSchema.parse(strategy) };
  } catch (error) {
    return { fault: messageOf(error) };
  }
}

function price(loaded: Strategy, { known, params }: PriceRequest): PricingResult {
  if (strayError !== undefined)
    return pricingFailure(loaded.name, known, 'threw', `threw, in a timer or a promise, ${strayError}`);
  const before = process.threadCpuUsage();
  const result = runStrategy(loaded, known, params);
  const { user, system } = process.threadCpuUsage(before);
  const spentMs = Math.round((user + system) / 1_000);
  return spentMs > PRICE_CPU_MS_MAX
    ? pricingFailure(
        loaded.name,
        known,
        'hung',
        `computed for ${spentMs} ms. The limit is ${PRICE_CPU_MS_MAX} ms.`,
      )
    : result;
}

for await (const line of createInterface({ input: process.stdin })) {
  // Frozen, as it is in a backtest.
  const request: unknown = JSON.parse(line, (_key, value: unknown) => Object.freeze(value));
  const reply = strategy ? price(strategy, request as PriceRequest) : await load(request as LoadRequest);
  writeReply(`${JSON.stringify(reply)}\n`);
}
