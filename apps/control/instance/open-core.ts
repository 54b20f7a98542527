import { openDatabase } from '#base/database/database.ts';
import { migrate } from '#base/database/migrate.ts';
import { Notifications } from '#base/database/notifications.ts';
import { createLog } from '#base/log.ts';
import { openQueues } from '#base/queue.ts';
import type { Settings } from '#base/settings.ts';
import { settleRestores } from '#core/backups/settle.ts';
import type { Core } from '#core/core.ts';
import { refuseOtherKey } from '#core/instance/secret-key.ts';
import { LiveUpdates } from '#core/live/live-updates.ts';
import { registry } from './registry.ts';
import { rooms } from './rooms.ts';
import type { Storage } from './storage.ts';

/** Everything that it opens is closed with `stack`, in reverse. */
export async function openCore(
  stack: AsyncDisposableStack,
  settings: Settings,
  { dataDir, databaseUrl, keys, checkpointFiles }: Storage,
): Promise<Core> {
  const log = createLog(settings.logLevel);
  await migrate(databaseUrl, rooms);

  const db = stack.adopt(openDatabase(databaseUrl, log), (open) => open.destroy());
  const notifications = stack.adopt(new Notifications(databaseUrl, log), (open) => open.close());
  const queues = stack.adopt(await openQueues(databaseUrl, settings.redisUrl, log), (open) => open.close());
  const closing = stack.adopt(new AbortController(), (open) => open.abort()).signal;
  const core: Core = {
    dataDir,
    publicUrl: settings.publicUrl,
    closing,
    db,
    databaseUrl,
    log,
    keys,
    queues,
    notifications,
    live: new LiveUpdates(db, notifications, log),
    checkpointFiles,
    registry,
  };
  await refuseOtherKey(core);
  await settleRestores(core);
  return core;
}
