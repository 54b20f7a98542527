import { spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { Socket } from 'node:net';
import { standInFor } from './children.js';

const NODE_MAJOR_MIN = 24;

/**
 * Returns at once on Node 24 or later. An older Node runs the same command on the bundled Node 24 instead,
 * and never returns.
 * @returns {Promise<void>}
 */
export async function switchToNode24() {
  if (Number.parseInt(process.versions.node) >= NODE_MAJOR_MIN) return dieWithLauncher();
  const node = bundledNode();
  const args = [...process.execArgv, ...process.argv.slice(1)];
  process.execve?.(node, [node, ...args], process.env);

  const child = spawn(node, args, {
    env: { ...process.env, VIGIL_LAUNCHER_FD: '3' },
    stdio: ['inherit', 'inherit', 'inherit', 'pipe'],
  });
  const code = await standInFor(child).catch((/** @type {Error} */ error) => {
    throw new Error(`The bundled Node does not run here (${error.message}). Install Node ${NODE_MAJOR_MIN}.`);
  });
  process.exit(code);
}

/** @returns {string} */
function bundledNode() {
  const name = `node-${process.platform}-${process.arch}`;
  try {
    return createRequire(import.meta.url).resolve(`${name}/bin/node`);
  } catch {
    throw new Error(
      `Vigil needs Node ${NODE_MAJOR_MIN} or later. This is Node ${process.versions.node}, and the optional package ${name} is not installed. Install Node ${NODE_MAJOR_MIN}, or on Linux run: npm install --include=optional`,
    );
  }
}

/**
 * A launcher cannot forward kill -9, but its death closes the pipe that it gave us.
 * @returns {void}
 */
function dieWithLauncher() {
  const descriptor = process.env.VIGIL_LAUNCHER_FD;
  if (!descriptor) return;
  delete process.env.VIGIL_LAUNCHER_FD;
  const die = () => process.kill(process.pid, 'SIGKILL');
  new Socket({ fd: Number(descriptor), writable: false }).on('error', die).on('close', die).resume().unref();
}
