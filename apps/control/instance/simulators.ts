import path from 'node:path';
import type { SimulatorOptions } from '#connectors/simulators/common/options.ts';

export interface SimulatedVenues {
  readonly kalshi: { readonly url: string; readonly keyId: string; readonly privateKey: string };
  readonly polymarket: { readonly url: string };
}

/** Runs both venues' simulators until `stack` closes. Given a folder, they keep their accounts in it. */
export async function startSimulators(
  stack: AsyncDisposableStack,
  { folder, ...options }: Pick<SimulatorOptions, 'seed' | 'faults'> & { folder?: string },
): Promise<SimulatedVenues> {
  const { startKalshiSimulator } = await import('#connectors/simulators/kalshi/index.ts');
  const { startPolymarketSimulator } = await import('#connectors/simulators/polymarket/index.ts');
  const optionsFor = (venue: string): SimulatorOptions => ({
    ...options,
    stateFile: folder && path.join(folder, `${venue}.json`),
  });
  const { url, keyId, privateKey } = stack.adopt(
    await startKalshiSimulator(optionsFor('kalshi')),
    (running) => running.close(),
  );
  const polymarket = stack.adopt(await startPolymarketSimulator(optionsFor('polymarket')), (running) =>
    running.close(),
  );
  return { kalshi: { url, keyId, privateKey }, polymarket: { url: polymarket.url } };
}
