import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { readSettings } from '#base/settings.ts';
import { startInstance, type Instance } from '../apps/control/instance/instance.ts';
import { Api } from './api.ts';
import { createTestDatabase } from './postgres.ts';
import { startRedis } from './redis.ts';

export const ADMIN_TOKEN = 'a-made-up-admin-token';

export interface TestInstance {
  instance: Instance;
  /** As the operator. */
  api: Api;
  dataDir: string;
  databaseUrl: string;
  /** Stops cleanly and starts again, on the same port and data. */
  restart(whileStopped?: () => Promise<unknown>): Promise<void>;
}

/** A whole Vigil in this process, with no company, for the tests of one file or suite. VIGIL_TEST_QUEUE=redis puts its queue on Redis. */
export function useInstance(env: () => NodeJS.ProcessEnv = () => ({})): TestInstance {
  const stack = new AsyncDisposableStack();
  const vigil = {} as TestInstance;
  let redisUrl: string | undefined;

  async function start(port: number): Promise<void> {
    const settings = readSettings({
      DATABASE_URL: vigil.databaseUrl,
      VIGIL_ADMIN_TOKEN: ADMIN_TOKEN,
      REDIS_URL: redisUrl,
      ...env(),
    });
    vigil.instance = await startInstance(settings, { dataDir: vigil.dataDir, port, empty: true });
    vigil.api = new Api(vigil.instance.url, ADMIN_TOKEN);
  }

  vigil.restart = async (whileStopped) => {
    await vigil.instance.stop();
    await Promise.resolve(whileStopped?.()).finally(() => start(Number(new URL(vigil.instance.url).port)));
  };

  beforeAll(async () => {
    vigil.databaseUrl = stack.adopt(await createTestDatabase(), (database) => database.drop()).url;
    vigil.dataDir = stack.adopt(await mkdtemp(path.join(tmpdir(), 'vigil-test-')), (made) =>
      rm(made, { recursive: true, force: true }),
    );
    if (process.env.VIGIL_TEST_QUEUE === 'redis')
      redisUrl = stack.adopt(await startRedis(), (redis) => redis.kill()).url;
    await start(0);
    stack.defer(() => vigil.instance.stop());
  });
  afterAll(() => stack.disposeAsync());
  return vigil;
}
