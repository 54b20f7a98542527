export interface Stretch {
  readonly kind: 'heading' | 'place' | 'added' | 'removed' | 'same';
  text: string;
}

const kindByMark: Record<string, Stretch['kind']> = { '@': 'place', '+': 'added', '-': 'removed' };

/** A patch as runs of like lines, which keeps a long one to few elements. */
export function stretchesOf(patch: string): Stretch[] {
  const stretches: Stretch[] = [];
  let isHeading = false;
  for (const line of patch.replace(/\n$/, '').split('\n')) {
    isHeading = line.startsWith('diff --git ') || (isHeading && !line.startsWith('@@'));
    // These repeat the heading's first line. In a file's body the same marks begin real changes.
    if (isHeading && /^(index|---|\+\+\+) /.test(line)) continue;
    const kind = isHeading ? 'heading' : (kindByMark[line.charAt(0)] ?? 'same');
    const last = stretches.at(-1);
    if (last?.kind === kind) last.text += `\n${line}`;
    else stretches.push({ kind, text: line });
  }
  return stretches;
}
