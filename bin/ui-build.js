import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { runNpm } from './children.js';

const UI_DIR = 'apps/desk-ui';
const FINGERPRINT_FILE = `${UI_DIR}/build/.sources`;
const NOT_A_SOURCE = /^\.|\.(test|fixtures|d)\.ts$|\.log$/;

/**
 * @param {string} folder
 * @param {string[]} [leftOut]
 * @returns {string[]}
 */
function sourcesIn(folder, leftOut = []) {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !NOT_A_SOURCE.test(name) && !leftOut.includes(name))
    .flatMap((entry) => {
      const file = path.join(folder, entry.name);
      if (entry.isDirectory()) return sourcesIn(file);
      return entry.isFile() ? [file] : [];
    });
}

/**
 * Contents, not times, so that copying a checkout or switching branches and back costs no build.
 * @param {string} root
 * @returns {string}
 */
function fingerprint(root) {
  const hash = createHash('sha256');
  const sources = sourcesIn(path.join(root, UI_DIR), ['build', 'node_modules']).toSorted();
  for (const file of [path.join(root, 'package-lock.json'), ...sources]) {
    hash.update(`\0${path.relative(root, file)}\0`).update(readFileSync(file));
  }
  return hash.digest('hex');
}

/**
 * @param {string} root
 * @returns {boolean}
 */
export function isUiBuilt(root) {
  if (!existsSync(path.join(root, UI_DIR, 'vite.config.ts'))) return true;
  const file = path.join(root, FINGERPRINT_FILE);
  return existsSync(file) && readFileSync(file, 'utf8') === fingerprint(root);
}

/**
 * @param {string} root
 * @returns {Promise<void>}
 */
export async function buildUi(root) {
  console.error('Building the desk UI...');
  // Taken first, so that an edit made during the build causes another.
  const builtFrom = fingerprint(root);
  await runNpm(root, ['run', 'build', '-w', UI_DIR, '--', '--logLevel=warn'], { NODE_ENV: 'production' });
  writeFileSync(path.join(root, FINGERPRINT_FILE), builtFrom);
}
