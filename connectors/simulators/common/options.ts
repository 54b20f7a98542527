import type { FaultRates } from './faults.ts';

export interface SimulatorOptions {
  /** Decides the markets, their prices and which faults strike. Default 1. */
  readonly seed?: number;
  /** A loopback port. By default the system picks a free one. */
  readonly port?: number;
  /** Where keys and accounts are kept between runs. By default nothing is kept. */
  readonly stateFile?: string;
  /** Default true. False freezes prices and schedules, so that only `control` changes a market. */
  readonly moving?: boolean;
  readonly faults?: FaultRates;
  /** How long a late reply is held and a lagging read trails. Default 2,000. */
  readonly faultDelayMs?: number;
}

export const defaultSeed = 1;
