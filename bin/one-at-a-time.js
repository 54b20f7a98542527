import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

/**
 * Keeps two commands from installing into one checkout at once. The lock is a Linux abstract socket, which
 * leaves no file behind and ends with its process; other systems go without.
 * @param {string} root
 * @param {() => Promise<void>} work
 * @returns {Promise<void>}
 */
export async function oneAtATime(root, work) {
  if (process.platform !== 'linux') return work();
  // Node versions pad a short name differently, so it is given at the kernel's full length.
  const name = `\0vigil-setup-${createHash('sha256').update(root).digest('hex')}`.padEnd(108, '-');
  for (let attempt = 1; ; attempt++) {
    const lock = createServer().listen(name);
    try {
      await once(lock, 'listening');
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EADDRINUSE') throw error;
      if (attempt === 1) console.error('Waiting for another command that is setting up this checkout...');
      await sleep(200);
      continue;
    }
    return work().finally(() => lock.close());
  }
}
