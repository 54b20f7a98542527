import { newToken } from '#base/crypto/hash.ts';
import { openDataDir, readOrCreateSecret } from '#base/data-dir/data-dir.ts';
import type { Stoppable } from '#base/repeat.ts';
import type { Settings } from '#base/settings.ts';
import { perform } from '#core/actions/perform.ts';
import { startAlertSender } from '#core/alerts/sender.ts';
import { writeCheckpoints } from '#core/audit/checkpoints.ts';
import type { Core } from '#core/core.ts';
import { ensureOperator, provisionToken } from '#core/people/people.ts';
import { makeSignInLink } from '#core/people/person-actions.ts';
import { finishLostRuns } from '#core/runs/lifecycle.ts';
import { startSweeper } from '#core/sweeper.ts';
import { startVerifiers } from '#core/tickets/verifiers.ts';
import { releaseLeasesOf } from '#desk/engine/lease.ts';
import { startOddsPoller } from '#desk/sportsbooks/poller.ts';
import { startAgentWorkers } from '#workers/agents.ts';
import { hostEngines } from '#workers/engines.ts';
import type { Machine } from '#workers/runtimes/runtime.ts';
import { createServer } from '../http/server.ts';
import { ensureFund, identifyReplay } from './first-fund.ts';
import { listenOnLoopback, socketOpener } from './listen.ts';
import { announceLocalServer } from './local-server.ts';
import { openCore } from './open-core.ts';
import { startSimulatedFund } from './simulated-fund.ts';
import type { MarketChoice } from './template-files.ts';

export interface InstanceOptions extends MarketChoice {
  readonly dataDir: string;
  readonly port: number;
  readonly empty?: boolean;
  readonly sim?: boolean;
}

export interface Instance extends Stoppable {
  readonly core: Core;
  readonly url: string;
  readonly signInUrl: string;
  /** What the operator should know of this start. */
  readonly notes: readonly string[];
}

async function startWork(stack: AsyncDisposableStack, core: Core, machine: Machine): Promise<void> {
  // We hold the data directory, so whoever last worked under its id is dead, and its leases need not be waited out.
  const workerId = readOrCreateSecret(machine.dataDir, 'worker-id');
  await releaseLeasesOf(core.db, workerId);
  await finishLostRuns(core, workerId);

  stack.defer(() =>
    writeCheckpoints(core).catch((error: unknown) =>
      core.log.warn({ err: error }, 'the last checkpoint failed'),
    ),
  );
  // Stopped in reverse, so that a run which is finishing still gets its verdict.
  for (const part of [
    startSweeper(core),
    hostEngines(core, workerId),
    startOddsPoller(core),
    startVerifiers(core),
    startAlertSender(core, core.publicUrl ?? `http://127.0.0.1:${machine.apiPort}`),
    startAgentWorkers(core, machine, workerId),
  ]) {
    stack.defer(() => part.stop());
  }
}

/** Starts everything. If a step fails, the steps before it are undone. */
export async function startInstance(settings: Settings, options: InstanceOptions): Promise<Instance> {
  const replay = await identifyReplay(options);
  await using stack = new AsyncDisposableStack();
  const dataDir = stack.adopt(await openDataDir(options.dataDir), (held) => held.release()).path;
  const core = await openCore(stack, settings, dataDir);

  let ready = false;
  const app = stack.adopt(await createServer(core, () => ready), (server) => server.close());
  const apiPort = await listenOnLoopback(app, options.port);
  const url = app.listeningOrigin;

  const operator = await ensureOperator(core);
  const localToken = newToken('vigil_');
  await provisionToken(core, operator.id, 'Commands on this machine', localToken);
  if (settings.adminToken) await provisionToken(core, operator.id, 'VIGIL_ADMIN_TOKEN', settings.adminToken);
  const simulated = await startSimulatedFund(stack, core, operator, {
    dataDir,
    sim: options.sim,
    empty: options.empty,
  });
  const notes = options.empty || options.sim ? simulated : await ensureFund(core, operator, options, replay);
  const link = await perform(core, makeSignInLink, { caller: operator, input: { id: operator.id } });

  await startWork(stack, core, { dataDir, apiPort, apiSocketPath: socketOpener(stack, app) });
  stack.defer(await announceLocalServer(dataDir, { pid: process.pid, url, token: localToken }));
  ready = true;

  const running = stack.move();
  return {
    core,
    url,
    signInUrl: (core.publicUrl ?? url) + link.path,
    notes,
    stop: () => running.disposeAsync(),
  };
}
