import type { Core } from '#core/core.ts';
import type { StartedRun } from '#core/runs/lifecycle.ts';
import type { RunLog } from '#core/runs/run-log.ts';

/** What a worker's machine offers to the programs that it runs. */
export interface Machine {
  readonly dataDir: string;
  readonly apiPort: number;
  /** Opens, when first needed, the Unix socket through which confined code reaches the API. */
  readonly apiSocketPath: () => Promise<string>;
}

export interface Assignment {
  readonly core: Core;
  readonly machine: Machine;
  readonly run: StartedRun;
  readonly log: RunLog;
  /** Fires at the deadline, on a pause, on losing the lease and at shutdown. The work must then end. */
  readonly signal: AbortSignal;
}

/** A failure that trying again cannot mend, such as a refused key. The board is told at once. */
export class LastingFailure extends Error {}
