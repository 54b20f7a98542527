import { randomBytes } from 'node:crypto';
import { computeAddress } from 'ethers';
import type { SimulatorControl } from '#connectors/simulators/common/control.ts';
import type { FaultRates } from '#connectors/simulators/common/faults.ts';
import { startKalshiSimulator } from '#connectors/simulators/kalshi/index.ts';
import { startPolymarketSimulator } from '#connectors/simulators/polymarket/index.ts';
import type { Venue } from '#markets/venues.ts';
import { VenueProxy } from './venue-proxy.ts';

/** Enough that the day's new risk stays within a share of the bankroll, however long the run. */
const DEPOSIT = '200000';

export const faultRates = {
  lostRequest: 0.005,
  lostReply: 0.01,
  lateReply: 0.005,
  rateLimited: 0.002,
  serverError: 0.01,
  restarting: 0.002,
  laggingRead: 0.02,
  repeatedFill: 0.05,
  reorderedFills: 0.05,
  gap: 0.002,
  stall: 0.0002,
  failedTrade: 0.03,
  malformedFrame: 0.001,
} as const satisfies Required<FaultRates>;

export interface SimulatedVenue {
  readonly name: Venue;
  readonly control: SimulatorControl;
  readonly proxy: VenueProxy;
  /** The proxy's. */
  readonly url: string;
  readonly key: object;
}

/** Both simulators, still and with their faults off, each behind a proxy. They stop with `stack`. */
export async function startVenues(
  stack: AsyncDisposableStack,
  { seed, resend }: { seed: number; resend: boolean },
): Promise<SimulatedVenue[]> {
  const options = { seed, moving: false, faultDelayMs: 1_000 };
  const behindProxy = async (venueUrl: string): Promise<Pick<SimulatedVenue, 'proxy' | 'url'>> => {
    const proxy = stack.use(new VenueProxy(venueUrl, resend));
    return { proxy, url: await proxy.listen() };
  };

  const kalshi = stack.adopt(await startKalshiSimulator(options), (simulator) => simulator.close());
  kalshi.control.setTier('prestige');
  for (const shard of [0, 3]) kalshi.control.fund(DEPOSIT, { shard });

  const polymarket = stack.adopt(
    await startPolymarketSimulator({ ...options, conditions: { redeemAfterMs: 2_000, pageSizeMax: 500 } }),
    (simulator) => simulator.close(),
  );
  const privateKey = `0x${randomBytes(32).toString('hex')}`;
  polymarket.control.openWallet(computeAddress(privateKey), 'eoa', DEPOSIT);

  const kalshiKey = { keyId: kalshi.keyId, privateKey: kalshi.privateKey };
  return [
    { name: 'kalshi', control: kalshi.control, key: kalshiKey, ...(await behindProxy(kalshi.url)) },
    {
      name: 'polymarket',
      control: polymarket.control,
      key: { privateKey, walletType: 'eoa' },
      ...(await behindProxy(polymarket.url)),
    },
  ];
}
