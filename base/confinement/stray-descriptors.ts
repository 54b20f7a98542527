import { openSync, readdirSync, readFileSync } from 'node:fs';
import { codeOf } from '../errors.ts';

const CLOSE_ON_EXEC = 0o2000000;

type Slot = 'pipe' | 'ignore' | number;

let strays: { descriptors: number[]; blank: number } | undefined;

/**
 * Extends a `stdio` list so that the child gets /dev/null in place of each descriptor that whoever started us
 * left open. Node passes those on, and one open folder would be a way out of the sandbox.
 */
export function blankingStrays(stdio: readonly Slot[]): Slot[] {
  // Whatever Node itself opens is closed on exec, so one look is enough.
  const { descriptors, blank } = (strays ??= {
    descriptors: readdirSync('/proc/self/fd').map(Number).filter(survivesExec),
    blank: openSync('/dev/null', 'r'),
  });
  return Array.from(
    { length: Math.max(stdio.length - 1, ...descriptors) + 1 },
    (_, descriptor) => stdio[descriptor] ?? (descriptors.includes(descriptor) ? blank : 'ignore'),
  );
}

function survivesExec(descriptor: number): boolean {
  try {
    const flags = /^flags:\s*(\d+)/m.exec(readFileSync(`/proc/self/fdinfo/${descriptor}`, 'utf8'))?.[1];
    return (Number.parseInt(flags ?? '0', 8) & CLOSE_ON_EXEC) === 0;
  } catch (error) {
    // The listing's own descriptor is closed by now.
    if (codeOf(error) === 'ENOENT') return false;
    throw error;
  }
}
