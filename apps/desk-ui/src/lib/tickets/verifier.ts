import type { Ticket } from '../api/types.ts';

type Verifier = NonNullable<Ticket['verifier']>;

/** The shell line of a verifier that is one, which is all that the form writes. */
function shellLineOf({ command, args = [] }: Verifier): string | undefined {
  return command === 'sh' && args.length === 2 && args[0] === '-c' ? args[1] : undefined;
}

const shellWord = (word: string): string =>
  /^[\w./:=@-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;

export function lineOf(verifier: Verifier | null | undefined): string {
  if (!verifier) return '';
  return shellLineOf(verifier) ?? [verifier.command, ...(verifier.args ?? [])].map(shellWord).join(' ');
}

/** A line that was not edited leaves the verifier exactly as it was. */
export function verifierFrom(line: string, timeoutSeconds: number, before: Verifier | null): Verifier | null {
  if (line.trim() === '') return null;
  if (before && line === lineOf(before)) return { ...before, timeoutSeconds };
  return { command: 'sh', args: ['-c', line], timeoutSeconds };
}
