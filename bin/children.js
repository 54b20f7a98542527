import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** @type {NodeJS.Signals[]} */
const FORWARDED_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'];

/**
 * Passes our signals on to a child until it exits, and gives its exit code. A child that dies of a signal
 * takes us with it, so that whoever started us sees the same ending.
 * @param {import('node:child_process').ChildProcess} child
 * @returns {Promise<number>}
 */
export async function standInFor(child) {
  const forward = (/** @type {NodeJS.Signals} */ signal) => void child.kill(signal);
  for (const signal of FORWARDED_SIGNALS) process.on(signal, forward);
  try {
    await once(child, 'exit');
  } finally {
    for (const signal of FORWARDED_SIGNALS) process.off(signal, forward);
  }
  if (child.signalCode) process.kill(process.pid, child.signalCode);
  return child.exitCode ?? 1;
}

/**
 * Runs npm with all its output on standard error, since standard output may be promised to `--json`.
 * @param {string} root
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 * @returns {Promise<void>}
 */
export async function runNpm(root, args, env) {
  const npm = spawn('npm', ['--loglevel=error', '--no-update-notifier', ...args], {
    cwd: root,
    env: { ...process.env, ...env },
    stdio: ['ignore', 2, 2],
  });
  const code = await standInFor(npm).catch((/** @type {Error} */ error) => {
    throw new Error(`Cannot run npm, which sets up this checkout: ${error.message}`);
  });
  if (code !== 0) throw new Error(`"npm ${args.join(' ')}" failed in ${root}. Its reason is above.`);
}
