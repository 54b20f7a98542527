import type { Core } from '../core.ts';
import type { TicketKey } from './folders.ts';
import { endingOf, type Lines } from './output.ts';
import { spawnInWorkspace } from './spawn.ts';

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
  let output = '';
  let printed = 0;
  const lines: Lines = {
    append(_stream, line) {
      printed += line.length + 1;
      output += `${line}\n`;
      if (output.length > 2 * OUTPUT_LENGTH_MAX) output = output.slice(-OUTPUT_LENGTH_MAX);
    },
    get isFull() {
      return printed > FLOOD_LENGTH;
    },
  };
  const visit = { signal, say: (line: string): void => lines.append('err', line) };
  const tree = await spawnInWorkspace(core, ticket, visit, { command, args, env: {}, home: '/tmp' });
  tree.stdin.end();
  const { code } = await endingOf(tree, lines);
  return { code, output: output.slice(-OUTPUT_LENGTH_MAX).replaceAll('\0', '\uFFFD').toWellFormed() };
}
