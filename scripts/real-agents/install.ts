import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';

/** Outside the checkout, which confined code can read whole: a program here is seen only if Vigil shows it. */
const installs = process.env.VIGIL_TEST_AGENTS_DIR ?? path.join(homedir(), '.cache/vigil-test-agents');

/** Installs one exact version from npm, once and with no install scripts, and gives its `node_modules`. */
export async function install(nameAtVersion: string): Promise<string> {
  const folder = path.resolve(installs, nameAtVersion.replaceAll('/', '+'));
  if (!existsSync(folder)) {
    const draft = `${folder}.unfinished`;
    await rm(draft, { recursive: true, force: true });
    await mkdir(draft, { recursive: true });
    await writeFile(path.join(draft, 'package.json'), '{"private": true}\n');
    console.log(`Installing ${nameAtVersion} in ${folder}`);
    const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--prefer-offline', '--prefix', draft];
    await promisify(execFile)('npm', ['install', ...flags, nameAtVersion], { cwd: draft });
    await rename(draft, folder);
  }
  return path.join(folder, 'node_modules');
}
