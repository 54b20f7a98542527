import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import path from 'node:path';
import { packageRoot } from '#base/package-root.ts';
import { startProgram, temporaryFolder } from '#testing/processes.ts';

const MAIN = `
const { pid, argv } = process;
if (argv.includes('--serve')) {
  process.on('SIGTERM', () => process.exit(7));
  setTimeout(() => {}, 60_000);
}
console.log(JSON.stringify({ pid, cwd: process.cwd(), args: argv.slice(2) }));`;

const UI_BUILD = `
const fs = require('node:fs');
require('node:assert').deepEqual(process.argv.slice(2), ['--logLevel=warn']);
if (fs.readFileSync('src/page.txt', 'utf8') === 'broken') throw new Error('the page is broken');
fs.cpSync('src', 'build', { recursive: true });
console.log('built');`;

// The tests run on Node 24, so the launcher is told that it is on an older one. Its child is not.
const PRETEND_OLD_NODE = `
const [version, hasExecve] = process.env.PRETEND?.split(',') ?? [];
delete process.env.PRETEND;
if (version) Object.defineProperty(process.versions, 'node', { value: version });
if (version && !hasExecve) delete process.execve;`;

/** The real launcher in a tiny project, whose one dependency is a local tarball so that npm needs no network. */
export function makeCheckout() {
  const root = temporaryFolder();
  const write = (file: string, content: string | object) => {
    fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    fs.writeFileSync(path.join(root, file), typeof content === 'string' ? content : JSON.stringify(content));
  };
  const env = {
    PATH: `${path.dirname(process.execPath)}:${process.env.PATH}`,
    HOME: root,
    npm_config_offline: 'true',
    npm_config_update_notifier: 'false',
  };
  const { prepare: _builds, ...scripts } = JSON.parse(
    fs.readFileSync(path.join(packageRoot, 'package.json'), 'utf8'),
  ).scripts;

  function lockTool(version: string) {
    write('tool/package.json', { name: 'tool', version });
    execFileSync('tar', ['-czf', `tool-${version}.tgz`, 'tool'], { cwd: root });
    const devDependencies = { tool: `file:tool-${version}.tgz` };
    write('package.json', { type: 'module', scripts, workspaces: ['apps/desk-ui'], devDependencies });
    // As after a git pull, node_modules must know nothing of the new lockfile.
    const [modules, aside] = [path.join(root, 'node_modules'), path.join(root, 'aside')];
    if (fs.existsSync(modules)) fs.renameSync(modules, aside);
    execFileSync('npm', ['install', '--package-lock-only', '--no-audit'], { cwd: root, env });
    if (fs.existsSync(aside)) fs.renameSync(aside, modules);
  }

  for (const part of ['bin', 'scripts/start.js']) {
    fs.cpSync(path.join(packageRoot, part), path.join(root, part), { recursive: true });
  }
  write('apps/control/main.ts', MAIN);
  write('apps/desk-ui/package.json', { name: 'ui', scripts: { build: 'node build.cjs' } });
  write('apps/desk-ui/vite.config.ts', '');
  write('apps/desk-ui/build.cjs', UI_BUILD);
  write('apps/desk-ui/src/page.txt', 'first');
  write('pretend.cjs', PRETEND_OLD_NODE);
  lockTool('1.0.0');

  return {
    root,
    write,
    lockTool,
    read: (file: string) => fs.readFileSync(path.join(root, file), 'utf8'),
    npm: (args: string[], folder = '.') => startProgram('npm', args, { cwd: path.join(root, folder), env }),
    vigil: (args: string[], extraEnv = {}) =>
      startProgram(process.execPath, ['--require', './pretend.cjs', 'bin/vigil.js', ...args], {
        cwd: root,
        env: { ...env, ...extraEnv },
      }),
  };
}
