import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { describe, test } from 'vitest';
import { findExecutable } from '#base/confinement/find-executable.ts';
import { packageRoot } from '#base/package-root.ts';

const namesByProgram = {
  chromium: ['chromium', 'chromium-browser', 'google-chrome'],
  redis: ['redis-server'],
  bubblewrap: ['bwrap'],
};

type Program = keyof typeof namesByProgram;
type Need = Program | 'shared';

/** A path in the folder of recorded data that sits beside the checkout. */
export function sharedPath(...parts: string[]): string {
  return path.resolve(packageRoot, '../shared', ...parts);
}

function lookUp(program: Program): string | undefined {
  return namesByProgram[program].map((name) => findExecutable(name)).find(Boolean);
}

/** The program's path, for use inside a suite that declared the need. */
export function findProgram(program: Program): string {
  const found = lookUp(program);
  if (!found) throw new Error(`${program} is not installed: declare the need with describeNeeding`);
  return found;
}

function whyUnmet(need: Need): string | undefined {
  if (need === 'shared') return existsSync(sharedPath('data')) ? undefined : '../shared/data is missing';
  const program = lookUp(need);
  if (!program) return `${namesByProgram[need][0]} is not on the PATH`;
  if (need !== 'bubblewrap') return undefined;
  // Containers often have the program but forbid the namespaces it needs.
  const flags = ['--unshare-all', '--unshare-user', '--ro-bind', '/', '/', '--proc', '/proc'];
  const trial = spawnSync(program, [...flags, 'true'], { encoding: 'utf8' });
  return trial.status === 0 ? undefined : `bwrap does not work here (${trial.stderr.trim()})`;
}

/** A suite that is skipped, with the reason and without running its body, where a need is not met. */
export function describeNeeding(needs: readonly Need[], name: string, suite: () => void): void {
  const reason = needs.flatMap((need) => whyUnmet(need) ?? []).join('; ');
  if (!reason) {
    describe(name, () => {
      suite();
    });
    return;
  }
  test(name, ({ skip }) => {
    assert.ok(process.env.VIGIL_TEST_NO_SKIPS !== '1', `This suite may not be skipped: ${reason}`);
    skip(reason);
  });
}
