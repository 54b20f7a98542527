import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, renameSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, messageOf, Refusal } from '../errors.ts';
import { pause } from '../repeat.ts';
import { accountFor, handOver, type Account } from './account.ts';
import { findBinaries, type Binaries } from './binaries.ts';
import { clusterMajor, clusterPassword, createCluster, SUPERUSER } from './cluster.ts';
import { spawnGuarded, type GuardedProcess } from './guarded-process.ts';
import { outwaitPreviousServer, readPidFile } from './pid-file.ts';

export interface EmbeddedPostgres {
  readonly url: string;
  readonly stop: () => Promise<void>;
}

type Settings = Readonly<Record<string, string | number>>;

const baseSettings: Settings = {
  listen_addresses: '127.0.0.1',
  unix_socket_directories: '',
  fsync: 'on',
  shared_buffers: '64MB',
  // Each of these would cost memory or an idle process, and Vigil's short queries gain nothing from them.
  jit: 'off',
  max_logical_replication_workers: 0,
  max_parallel_workers_per_gather: 0,
  // The log holds causes, not users' data or a line every five minutes.
  log_min_error_statement: 'panic',
  log_checkpoints: 'off',
};

// Someone took the port after we chose it, or the backends of a killed server have yet to notice.
const PASSING_FAILURE = /Address already in use|pre-existing shared memory block/;
const ATTEMPTS_MAX = 50;
const RETRY_DELAY_MS = 200;
const RELAUNCH_DELAY_MS = 1_000;
// Long enough to replay a full write-ahead log on a slow disk.
const READY_WAIT_MS = 300_000;

/**
 * Runs Postgres on the cluster in `<dataDir>/postgres`, creating it the first time. The caller holds the data
 * directory's lock. If Postgres dies, it is started again at the same address. `overrides` are server settings that replace ours.
 */
export async function startEmbeddedPostgres(
  dataDir: string,
  overrides: Settings = {},
): Promise<EmbeddedPostgres> {
  const clusterDir = path.resolve(dataDir, 'postgres');
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    const account = accountFor(clusterDir);
    const major = clusterMajor(clusterDir);
    const binaries = findBinaries(account, { dir: clusterDir, major });
    if (major === undefined) await createCluster(clusterDir, binaries, account);
    // A copied or unpacked cluster has often lost the owner and mode that Postgres insists on.
    handOver(clusterDir, account);
    chmodSync(clusterDir, 0o700);
    const settings = { ...baseSettings, ...(binaries.major >= 18 && { io_method: 'sync' }), ...overrides };
    return await serve(clusterDir, binaries, account, settings);
  } catch (error) {
    if (error instanceof Refusal || codeOf(error) === undefined) throw error;
    throw new Refusal('unavailable', `Cannot open the database in ${clusterDir}: ${messageOf(error)}`, {
      cause: error,
    });
  }
}

async function serve(
  clusterDir: string,
  binaries: Binaries,
  account: Account,
  settings: Settings,
): Promise<EmbeddedPostgres> {
  const password = encodeURIComponent(clusterPassword(clusterDir));
  await outwaitPreviousServer(clusterDir);
  const logFile = `${clusterDir}.log`;
  if (existsSync(logFile)) renameSync(logFile, `${clusterDir}.previous.log`);

  function launch(port: number): GuardedProcess {
    const flags = Object.entries({ ...settings, port }).flatMap(([name, value]) => [
      '-c',
      `${name}=${value}`,
    ]);
    return spawnGuarded({
      program: path.join(binaries.binDir, 'postgres'),
      args: (clusterPath) => ['-D', clusterPath, ...flags],
      folder: clusterDir,
      account,
      logFile,
    });
  }

  for (let attempt = 1; ; attempt++) {
    const port = await freePort();
    const server = launch(port);
    if (await becomesReady(server, clusterDir)) {
      const stop = keepRunning(server, () => {
        if (existsSync(logFile)) renameSync(logFile, `${clusterDir}.previous.log`);
        return launch(port);
      });
      return { url: `postgres://${SUPERUSER}:${password}@127.0.0.1:${port}/postgres`, stop };
    }
    await server.stop();
    const cause = server.lastWords();
    if (attempt === ATTEMPTS_MAX || !PASSING_FAILURE.test(cause)) {
      throw new Refusal('unavailable', `Postgres did not start: ${cause} (its log is ${logFile})`);
    }
    await sleep(RETRY_DELAY_MS);
  }
}

/** A full disk can end Postgres, and must not need a restart of Vigil once there is room. Gives the way to stop it. */
function keepRunning(first: GuardedProcess, relaunch: () => GuardedProcess): () => Promise<void> {
  const stopping = new AbortController();
  let server = first;
  const watching = (async (): Promise<void> => {
    for (;;) {
      await server.exited;
      await pause(RELAUNCH_DELAY_MS, stopping.signal);
      if (stopping.signal.aborted) return;
      try {
        server = relaunch();
      } catch {
        // There may be no room yet even for its log.
      }
    }
  })();
  return async () => {
    stopping.abort();
    await Promise.all([server.stop(), watching]);
  };
}

async function becomesReady(server: GuardedProcess, clusterDir: string): Promise<boolean> {
  const deadlineMs = performance.now() + READY_WAIT_MS;
  while (!server.hasExited() && performance.now() < deadlineMs) {
    const reported = readPidFile(clusterDir);
    if (reported?.status === 'ready' && reported.pid === server.pid) return true;
    await sleep(4);
  }
  return false;
}

async function freePort(): Promise<number> {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), 'close');
  return port;
}
