import type { Change } from '#core/actions/change.ts';
import type { OrderTerms } from '#markets/order.ts';
import type { GateRequest } from '#risk/index.ts';
import type { FeedStatus, StoredDesk } from '../desks/desk.ts';
import type { Message } from './inbox.ts';

export type Conditions = Pick<GateRequest, 'feedAlive' | 'venueHold' | 'unreconciled' | 'shardCash'>;

/** What moves a desk's floor on: a recording played at a pace, or the venues as they speak. */
export interface Driver {
  /** Undefined until a recording's first event. */
  readonly clockMs: number | undefined;
  readonly feed: FeedStatus;
  readonly fault: string | null;
  /** How long there will be nothing to do, unless the doorbell rings. */
  idleMs(desk: StoredDesk): number;
  begin(stopping: AbortSignal): Promise<void>;
  step(desk: StoredDesk): Promise<void>;
  conditionsFor(terms: OrderTerms): Conditions;
  /** For the messages that concern the venues. */
  hear?(message: Message): void;
  /** Adds its own state to a commit. */
  store?(change: Change): Promise<void>;
  /** Before a clean stop, while one more step and commit can follow. */
  drain?(): Promise<void>;
  /** `failure` is what ended the engine, if anything did. */
  close(failure?: unknown): Promise<void>;
}
