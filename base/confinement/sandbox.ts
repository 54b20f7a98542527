import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { LocalCommand } from './local-command.ts';
import { mountFlags } from './mounts.ts';
import { PrivateNetwork } from './private-network.ts';
import {
  closeOf,
  guardArguments,
  killGroup,
  pipeAt,
  superviseTree,
  type ProcessTree,
} from './process-tree.ts';
import { blankingStrays } from './stray-descriptors.ts';

export interface SandboxTools {
  readonly bwrap: string;
  readonly nsenter: string;
}

// These follow the lifeline. The guard closes them before the command starts.
const SANDBOX_ALIVE_FD = 4;
const ENVIRONMENT_FD = 5;
const USER_NAMESPACE_FD = 6;
const NET_NAMESPACE_FD = 7;
const PIPES = Array.from({ length: ENVIRONMENT_FD + 1 }, () => 'pipe' as const);

// bubblewrap cannot join a network namespace, so nsenter does, and that is the network it then "shares".
const JOIN_FLAGS = [
  `--user=/proc/self/fd/${USER_NAMESPACE_FD}`,
  `--net=/proc/self/fd/${NET_NAMESPACE_FD}`,
  '--preserve-credentials',
];
const ISOLATION_FLAGS = [
  ...['--unshare-all', '--unshare-user', '--cap-drop', 'ALL'],
  ...['--die-with-parent', '--new-session', '--sync-fd', String(SANDBOX_ALIVE_FD)],
];

export async function spawnSandboxed(tools: SandboxTools, local: LocalCommand): Promise<ProcessTree> {
  const { command, args, env, apiPort, apiSocketPath } = local;
  const flags = [...ISOLATION_FLAGS, ...mountFlags(local), ...(local.network ? ['--share-net'] : [])];
  const guarded = ['--args', String(ENVIRONMENT_FD), '/bin/sh', ...guardArguments(command, args)];

  const network =
    local.network || apiPort === undefined || apiSocketPath === undefined
      ? undefined
      : await PrivateNetwork.lease(tools.bwrap, apiPort, apiSocketPath);
  const [program, programFlags, namespaces] = network
    ? [
        tools.nsenter,
        [...JOIN_FLAGS, tools.bwrap, ...flags, '--share-net'],
        [network.userNamespaceFd, network.netNamespaceFd],
      ]
    : [tools.bwrap, flags, []];
  try {
    const child = spawn(program, [...programFlags, ...guarded], {
      env: {},
      detached: true,
      stdio: blankingStrays([...PIPES, ...namespaces]),
    });
    await once(child, 'spawn');
    // In arguments `ps` would show the run's token, and in bwrap's own environment LD_PRELOAD would act outside.
    const settings = Object.entries(env).map(([name, value]) => `--setenv\0${name}\0${value}\0`);
    pipeAt(child, ENVIRONMENT_FD).resume().end(settings.join(''));

    const tree = superviseTree(child);
    const exited = Promise.all([tree.exited, closeOf(pipeAt(child, SANDBOX_ALIVE_FD))]).then(([exit]) => {
      network?.release();
      return exit;
    });
    const kill = (): void => {
      // The watcher is within the command's reach, so it is not left to do this alone.
      killGroup(child);
      tree.kill();
    };
    return { ...tree, exited, kill };
  } catch (error) {
    network?.release();
    throw error;
  }
}
