import { spawnConfined } from '#base/confinement/index.ts';
import type { Core } from '../core.ts';
import { makeFolder, workFolder, type TicketKey } from './folders.ts';
import { endingOf } from './output.ts';

const OUTPUT_LENGTH_MAX = 20_000;
const FLOOD_LENGTH = 1_000_000;

export interface Check {
  readonly command: string;
  readonly args: readonly string[];
  /** Kills it, which gives a `code` of null. */
  readonly signal: AbortSignal;
}

/**
 * Runs a command, such as a verifier, in a ticket's workspace, with no token, no network and no agent's home.
 * Gives the end of what it printed. Throws a `Refusal` when it cannot start.
 */
export async function runInWorkspace(
  core: Core,
  ticket: TicketKey,
  { command, args, signal }: Check,
): Promise<{ code: number | null; output: string }> {
  const tree = await spawnConfined({
    command,
    args,
    env: { LANG: 'C.UTF-8', VIGIL_TICKET_ID: ticket.ticketId },
    workspace: makeFolder(workFolder(core.dataDir, ticket)),
    home: '/tmp',
    hiddenPaths: [core.dataDir],
  });
  tree.stdin.end();
  if (signal.aborted) tree.kill();
  signal.addEventListener('abort', tree.kill);
  let output = '';
  let printed = 0;
  const { code } = await endingOf(tree, {
    append(_stream, line) {
      printed += line.length + 1;
      output += `${line}\n`;
      if (output.length > 2 * OUTPUT_LENGTH_MAX) output = output.slice(-OUTPUT_LENGTH_MAX);
    },
    get isFull() {
      return printed > FLOOD_LENGTH;
    },
  }).finally(() => signal.removeEventListener('abort', tree.kill));
  return { code, output: output.slice(-OUTPUT_LENGTH_MAX).replaceAll('\0', '\uFFFD').toWellFormed() };
}
