import { channel } from 'node:diagnostics_channel';
import type { Core } from '../core.ts';

export interface Sample {
  readonly labels: Readonly<Record<string, string>>;
  readonly value: number;
}

interface Described {
  readonly name: string;
  readonly help: string;
  readonly labelNames: readonly string[];
}

/** Read from the database at each scrape, so every process gives the same. */
export interface Gauge extends Described {
  readonly kind: 'gauge';
  readonly read: (core: Core) => Promise<Sample[]>;
}

/** Counted by the process in which it happens. */
export interface Tally extends Described {
  readonly kind: 'counter' | 'histogram';
}

export type Metric = Gauge | Tally;

/** Through a channel, so that a process which nobody scrapes loads no metrics library. */
export function observe({ name }: Tally, labels: Sample['labels'], value = 1): void {
  channel(name).publish({ labels, value } satisfies Sample);
}
