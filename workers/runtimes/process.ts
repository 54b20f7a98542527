import path from 'node:path';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { confinementStatus, spawnConfined, type ProcessTree } from '#base/confinement/index.ts';
import { codeOf } from '#base/errors.ts';
import { LINE_LENGTH_MAX, type RunLog } from '#core/runs/run-log.ts';
import type { Assignment } from './runtime.ts';

/** Unconfined, a daemon that the command left behind can hold its output open for ever. */
const OUTPUT_WAIT_MS = 2_000;
/** Between reads once the log is full, so that a flood of output slows the program and not the worker. */
const FLOOD_PAUSE_MS = 10;

/** Copies a stream to the log, and gives its last line that is not blank. */
async function follow(stream: Readable, name: 'out' | 'err', log: RunLog): Promise<string> {
  let last = '';
  let unfinished = '';
  const keep = (line: string): void => {
    log.append(name, line);
    last = line.trim() || last;
  };
  try {
    for await (const chunk of stream.setEncoding('utf8') as AsyncIterable<string>) {
      const lines = (unfinished + chunk).split(/\r?\n/);
      // A line with no end is passed on in pieces, so that a program cannot fill the worker's memory.
      unfinished = lines.at(-1)!.length > LINE_LENGTH_MAX ? '' : lines.pop()!;
      for (const line of lines) keep(line);
      if (log.isFull) await sleep(FLOOD_PAUSE_MS);
    }
  } catch (error) {
    if (codeOf(error) !== 'ERR_STREAM_PREMATURE_CLOSE') throw error;
  }
  if (unfinished !== '') keep(unfinished);
  return last;
}

/** Gives the summary of a clean exit, and throws for any other. */
async function outcomeOf({ stdout, stderr, exited }: ProcessTree, log: RunLog): Promise<string> {
  using stack = new DisposableStack();
  const waitForOutput = (): void => {
    for (const stream of [stdout, stderr]) stack.use(setTimeout(() => stream.destroy(), OUTPUT_WAIT_MS));
  };
  const [lastOut, lastErr, exit] = await Promise.all([
    follow(stdout, 'out', log),
    follow(stderr, 'err', log),
    exited.finally(waitForOutput),
  ]);
  if (exit.code === 0) return lastOut;
  const how = exit.code === null ? `was ended by ${exit.signal}` : `exited with code ${exit.code}`;
  throw new Error(`The command ${how}. ${lastErr}`.trim());
}

/** Runs a program in the agent's own workspace. It learns why it woke from `GET /runs/$VIGIL_RUN_ID`. */
export async function runProcess(
  { machine, run: { actor, token }, log, signal }: Assignment,
  { command, args }: { command: string; args: readonly string[] },
): Promise<string> {
  const confinement = await confinementStatus();
  if (!confinement.available) {
    log.append(
      'err',
      `Vigil cannot confine this command, because ${confinement.reason}. It can reach all that Vigil can, the secret key and the database included.`,
    );
  }
  const tree = await spawnConfined({
    command,
    args,
    env: {
      LANG: 'C.UTF-8',
      VIGIL_URL: `http://127.0.0.1:${machine.apiPort}`,
      VIGIL_TOKEN: token,
      VIGIL_COMPANY_ID: actor.companyId,
      VIGIL_AGENT_ID: actor.id,
      VIGIL_RUN_ID: actor.runId,
    },
    workspace: path.join(machine.dataDir, 'workspaces', actor.companyId, actor.id),
    hiddenPaths: [machine.dataDir],
    apiSocketPath: await machine.apiSocketPath(),
    apiPort: machine.apiPort,
  });
  tree.stdin.end();
  if (signal.aborted) tree.kill();
  signal.addEventListener('abort', () => tree.kill());
  return outcomeOf(tree, log);
}
