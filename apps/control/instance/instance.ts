import { newToken } from '#base/crypto/hash.ts';
import { openDataDir, readOrCreateSecret } from '#base/data-dir/data-dir.ts';
import { inLongTransaction } from '#base/database/long-transaction.ts';
import { Refusal } from '#base/errors.ts';
import type { Stoppable } from '#base/repeat.ts';
import type { Settings } from '#base/settings.ts';
import { perform } from '#core/actions/perform.ts';
import type { Core } from '#core/core.ts';
import { ensureOperator, provisionToken } from '#core/people/people.ts';
import { makeSignInLink } from '#core/people/person-actions.ts';
import type { Readiness } from '../http/health-routes.ts';
import { createServer } from '../http/server.ts';
import { ensureFund, identifyReplay } from './first-fund.ts';
import { listen, reachesOutside, socketOpener, type Address } from './listen.ts';
import { announceLocalServer } from './local-server.ts';
import type { MarketChoice } from './market-choice.ts';
import { openCore } from './open-core.ts';
import { startSimulatedFund } from './simulated-fund.ts';
import { findSecretKey, openStorage } from './storage.ts';
import { rolesNamed, startWork, type Work } from './work.ts';

export interface ProcessOptions extends Address {
  readonly dataDir: string;
  readonly roles?: readonly string[];
  /** In seconds. */
  readonly drain?: number;
}

export interface InstanceOptions extends ProcessOptions, MarketChoice {
  readonly empty?: boolean;
  readonly sim?: boolean;
}

interface Opened {
  readonly core: Core;
  readonly url: string;
  readonly workerId: string;
  readonly roles: readonly string[];
}

export interface Instance extends Opened, Stoppable {
  readonly signInUrl: string;
  /** What the operator should know of this start. */
  readonly notes: readonly string[];
}

/** Opens the stores and the API, lets `prepare` use them, and starts work. If a step fails, those before it are undone. */
async function startProcess<Prepared>(
  settings: Settings,
  options: ProcessOptions,
  kind: Work['kind'],
  prepare: (stack: AsyncDisposableStack, opened: Opened) => Promise<Prepared>,
): Promise<Opened & Stoppable & Prepared> {
  const roles = rolesNamed(options.roles);
  await using stack = new AsyncDisposableStack();
  const dataDir = stack.adopt(await openDataDir(options.dataDir), (held) => held.release()).path;
  const core = await openCore(stack, settings, await openStorage(stack, settings, dataDir));
  const workerId = readOrCreateSecret(dataDir, 'worker-id');

  let readiness: Readiness = 'starting';
  const app = stack.adopt(await createServer(core, settings, () => readiness), (server) => server.close());
  const apiPort = await listen(stack, app, options);
  const opened = { core, url: `http://127.0.0.1:${apiPort}`, workerId, roles };
  const prepared = await prepare(stack, opened);

  const machine = { dataDir, apiPort, apiSocketPath: socketOpener(stack, app) };
  await startWork(stack, core, machine, { workerId, kind, roles, drainSeconds: options.drain ?? 3 });
  readiness = 'ready';
  stack.defer(() => void (readiness = 'stopping'));
  core.log.info({ kind, roles, url: opened.url }, 'started');

  const running = stack.move();
  return { ...opened, ...prepared, stop: () => running.disposeAsync() };
}

export async function startInstance(settings: Settings, options: InstanceOptions): Promise<Instance> {
  if (reachesOutside(options) && settings.publicUrl === undefined)
    throw new Refusal(
      'invalid_input',
      '--host needs VIGIL_PUBLIC_URL, the address at which people will open the desk.',
    );
  const replay = await identifyReplay(options);
  return startProcess(settings, options, 'server', async (stack, { core, url, workerId }) => {
    const operator = await ensureOperator(core);
    const token = newToken('vigil_');
    await provisionToken(core, operator.id, `Commands on server ${workerId.slice(0, 8)}`, token);
    if (settings.adminToken)
      await provisionToken(core, operator.id, 'VIGIL_ADMIN_TOKEN', settings.adminToken);

    const simulated = await startSimulatedFund(stack, core, operator, { ...options, dataDir: core.dataDir });
    const notes =
      options.empty || options.sim
        ? simulated
        : await inLongTransaction(core.databaseUrl, async (client) => {
            // Two servers that start together import one fund.
            await client.query("select pg_advisory_xact_lock(hashtext('vigil-first-fund'))");
            return ensureFund(core, operator, options, replay);
          });
    const link = await perform(core, makeSignInLink, { caller: operator, input: { id: operator.id } });
    stack.defer(await announceLocalServer(core.dataDir, { pid: process.pid, url, token }));
    return { signInUrl: (core.publicUrl ?? url) + link.path, notes };
  });
}

/** It serves the API too, for its own agents and for whatever watches it. */
export function startWorker(settings: Settings, options: ProcessOptions): Promise<Opened & Stoppable> {
  if (settings.databaseUrl === undefined)
    throw new Refusal(
      'invalid_input',
      'A worker needs DATABASE_URL, since the embedded Postgres serves one process.',
    );
  if (findSecretKey(settings, options.dataDir) === undefined)
    throw new Refusal('invalid_input', "A worker needs VIGIL_SECRET_KEY, the same as the server's.");
  return startProcess(settings, options, 'worker', () => Promise.resolve({}));
}
