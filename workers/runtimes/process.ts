import path from 'node:path';
import type { Readable } from 'node:stream';
import { spawnConfined } from '#base/confinement/index.ts';
import { LINE_LENGTH_MAX } from '#core/runs/run-log.ts';
import type { Assignment } from './runtime.ts';

/** A line with no end is passed on in pieces, so that a program cannot fill the worker's memory. */
async function readLines(stream: Readable, onLine: (line: string) => void): Promise<void> {
  let unfinished = '';
  for await (const chunk of stream.setEncoding('utf8') as AsyncIterable<string>) {
    const lines = (unfinished + chunk).split(/\r?\n/);
    unfinished = lines.at(-1)!.length > LINE_LENGTH_MAX ? '' : lines.pop()!;
    for (const line of lines) onLine(line);
  }
  if (unfinished !== '') onLine(unfinished);
}

/** Runs a program in the agent's own workspace. It learns why it woke from `GET /runs/$VIGIL_RUN_ID`. */
export async function runProcess(
  { machine, run: { actor, token }, log, signal }: Assignment,
  { command, args }: { command: string; args: readonly string[] },
): Promise<string> {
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

  const lastLine = { out: '', err: '' };
  const follow = (name: 'out' | 'err', stream: Readable): Promise<void> =>
    readLines(stream, (line) => {
      log.append(name, line);
      lastLine[name] = line.trim() || lastLine[name];
    });
  const [exit] = await Promise.all([tree.exited, follow('out', tree.stdout), follow('err', tree.stderr)]);

  if (exit.code === 0) return lastLine.out;
  const how = exit.code === null ? `was ended by ${exit.signal}` : `exited with code ${exit.code}`;
  throw new Error(`The command ${how}. ${lastLine.err}`.trim());
}
