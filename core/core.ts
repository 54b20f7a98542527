import type { Keys } from '#base/crypto/keys.ts';
import type { Db } from '#base/database/database.ts';
import type { Notifications } from '#base/database/notifications.ts';
import type { Log } from '#base/log.ts';
import type { Queues } from '#base/queue.ts';
import type { CheckpointFiles } from './audit/checkpoint-files.ts';
import type { LiveUpdates } from './live/live-updates.ts';
import type { Registry } from './registry.ts';

/** What one process shares among its actions, workers and chores. */
export interface Core {
  readonly db: Db;
  /** For the little that cannot use the pool. */
  readonly databaseUrl: string;
  readonly log: Log;
  readonly keys: Keys;
  readonly queues: Queues;
  readonly notifications: Notifications;
  readonly live: LiveUpdates;
  readonly checkpointFiles: CheckpointFiles;
  readonly registry: Registry;
  /** Confined code must not see it. */
  readonly dataDir: string;
  /** How other machines reach this instance, if they can. */
  readonly publicUrl: string | undefined;
  /** Fires at shutdown, for whatever outlives the call that started it. */
  readonly closing: AbortSignal;
}
