import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { codeOf, messageOf, Refusal } from '../errors.ts';
import { findExecutable } from './find-executable.ts';
import { resolveCommand, type LocalCommand } from './local-command.ts';
import { guardArguments, superviseTree, type ProcessTree } from './process-tree.ts';
import { spawnSandboxed, type SandboxTools } from './sandbox.ts';

export type { LocalCommand, ProcessTree };

export type ConfinementStatus = { available: true } | { available: false; reason: string };

type Probe = { tools: SandboxTools } | { reason: string };

let probed: Promise<Probe> | undefined;

/** Whether this machine can confine a command. The first call finds out by trying. */
export async function confinementStatus(): Promise<ConfinementStatus> {
  const found = await (probed ??= probe());
  return 'tools' in found ? { available: true } : { available: false, reason: found.reason };
}

/**
 * Runs a command under bubblewrap, or unconfined where `confinementStatus` says that it is unavailable: whether
 * that is acceptable is the caller's decision. Attach to the streams before awaiting anything else.
 */
export async function spawnConfined(given: LocalCommand): Promise<ProcessTree> {
  const found = await (probed ??= probe());
  try {
    const local = resolveCommand(given);
    return await ('tools' in found ? spawnSandboxed(found.tools, local) : spawnUnconfined(local));
  } catch (error) {
    if (error instanceof Refusal) throw error;
    if (codeOf(error) === 'E2BIG') {
      throw new Refusal('too_large', "The command's arguments or environment are too long for this system.");
    }
    throw new Refusal('unavailable', `Cannot start ${given.command}: ${messageOf(error)}`, { cause: error });
  }
}

async function spawnUnconfined({ command, args, env, workspace }: LocalCommand): Promise<ProcessTree> {
  const child = spawn('/bin/sh', guardArguments(command, args), {
    cwd: workspace ?? '/',
    env,
    detached: true,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
  });
  await once(child, 'spawn');
  return superviseTree(child);
}

async function probe(): Promise<Probe> {
  if (process.platform !== 'linux') return { reason: 'confinement needs Linux' };
  const bwrap = findExecutable('bwrap');
  if (!bwrap) return { reason: 'bubblewrap is not installed (the package is named bubblewrap)' };
  const nsenter = findExecutable('nsenter');
  if (!nsenter) return { reason: 'nsenter is not installed (the package is named util-linux)' };
  try {
    await runTrial({ bwrap, nsenter });
    return { tools: { bwrap, nsenter } };
  } catch (error) {
    return { reason: `bubblewrap does not work here: ${messageOf(error)}` };
  }
}

async function runTrial(tools: SandboxTools): Promise<void> {
  const workspace = await mkdtemp(path.join(tmpdir(), 'vigil-trial-'));
  try {
    const trial = await spawnSandboxed(
      tools,
      resolveCommand({
        command: '/bin/sh',
        args: ['-c', ':'],
        env: {},
        workspace,
        hiddenPaths: [],
        apiSocketPath: path.join(workspace, 'unused.sock'),
        apiPort: 0,
      }),
    );
    const [complaint, { code }] = await Promise.all([text(trial.stderr), trial.exited]);
    if (code !== 0) throw new Error(complaint.trim() || `a trial ended with code ${code}`);
  } finally {
    await rm(workspace, { recursive: true, force: true });
  }
}
