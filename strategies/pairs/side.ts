/** What the matcher reads of a market. A `Market` is one. */
export interface Side {
  /** With or without its venue. A Kalshi ticker or a Polymarket slug can give the date and the league. */
  readonly id: string;
  readonly title: string;
  readonly rules?: string | undefined;
  readonly closeAtMs?: number | undefined;
  readonly eventId?: string | undefined;
}

/** One conflict makes a pair different, and one doubt makes it unsure. A note is for the person who confirms it. */
export const findingKinds = ['conflict', 'doubt', 'note', 'agreement'] as const;

export interface Finding {
  readonly kind: (typeof findingKinds)[number];
  readonly text: string;
}

export interface Comparison {
  readonly findings: readonly Finding[];
  /** One's YES is the other's NO. Left out when that cannot be told. */
  readonly inverted?: boolean | undefined;
}

export type Both<Value> = readonly [kalshi: Value, polymarket: Value];

export const sideNames: Both<string> = ['Kalshi', 'Polymarket'];

export const conflict = (text: string): Finding => ({ kind: 'conflict', text });
export const doubt = (text: string): Finding => ({ kind: 'doubt', text });
export const note = (text: string): Finding => ({ kind: 'note', text });
export const agreement = (text: string): Finding => ({ kind: 'agreement', text });

export const hasConflict = (findings: readonly Finding[]): boolean =>
  findings.some(({ kind }) => kind === 'conflict');

export const contrast = (subject: string, kalshi: string, polymarket: string): string =>
  `${subject}: ${kalshi} at Kalshi, ${polymarket} at Polymarket.`;
