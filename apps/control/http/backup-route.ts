import type { FastifyInstance } from 'fastify';
import { authorize } from '#core/actions/authorize.ts';
import { makeChange } from '#core/actions/change.ts';
import { INSTANCE_CHAIN } from '#core/audit/chain.ts';
import { writeCheckpoints } from '#core/audit/checkpoints.ts';
import type { Core } from '#core/core.ts';
import { BACKUP_ACTION } from '#core/instance/status.ts';
import { rooms } from '../instance/rooms.ts';
import type { Authenticate } from './authentication.ts';

const BACKUP_PATH = '/api/v1/backup';
/** A reader that has stalled keeps Postgres from clearing away old rows. */
const STALL_MS_MAX = 120_000;

export function addBackupRoute(app: FastifyInstance, core: Core, authenticate: Authenticate): void {
  // A POST, since it is audited and no link on another site may set it off.
  app.post(BACKUP_PATH, async (request, reply) => {
    const caller = await authenticate(request);
    await authorize(core, caller, 'operator', INSTANCE_CHAIN);
    const record = (action: string): Promise<void> =>
      makeChange(core, INSTANCE_CHAIN, caller, (change) =>
        Promise.resolve(change.record(action, { subject: 'instance:database' })),
      );
    await record('instance.startBackup');
    await writeCheckpoints(core);
    const { dumpDatabase } = await import('#core/backups/dump.ts');
    const backup = await dumpDatabase(core.databaseUrl, rooms);
    backup.once(
      'end',
      () =>
        void record(BACKUP_ACTION).catch((err: unknown) => core.log.warn({ err }, 'a backup was not noted')),
    );
    reply.raw.setTimeout(STALL_MS_MAX, () => reply.raw.destroy());
    const name = `vigil-${new Date().toISOString().slice(0, 19).replaceAll(':', '')}.backup`;
    return reply
      .type('application/octet-stream')
      .header('content-disposition', `attachment; filename="${name}"`)
      .send(backup);
  });
}

export const backupPaths = {
  [BACKUP_PATH]: {
    post: {
      summary: 'Download a backup of every company, without the secret key. For the operator',
      responses: {
        200: { description: 'For `vigil restore`.', content: { 'application/octet-stream': {} } },
      },
    },
  },
};
