import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { runNpm } from './children.js';

// npm writes its record of what it installed last of all, so an interrupted install has none.
const INSTALL_RECORD = 'node_modules/.package-lock.json';

/** @typedef {{ version?: string, dev?: true, optional?: true, devOptional?: true }} LockedPackage */

/**
 * @param {string} file
 * @returns {Record<string, LockedPackage | undefined>}
 */
function readPackages(file) {
  try {
    /** @type {unknown} */
    const lock = JSON.parse(readFileSync(file, 'utf8'));
    return /** @type {{ packages?: Record<string, LockedPackage> }} */ (lock).packages ?? {};
  } catch (error) {
    throw new Error(`Cannot read ${file}: ${String(error)}`, { cause: error });
  }
}

/**
 * Whether node_modules holds what the lockfile names, whoever installed it.
 * @param {string} root
 * @param {{ devTools: boolean }} needs
 * @returns {boolean}
 */
export function isInstalled(root, { devTools }) {
  if (!existsSync(path.join(root, INSTALL_RECORD))) return false;
  const installed = readPackages(path.join(root, INSTALL_RECORD));
  return Object.entries(readPackages(path.join(root, 'package-lock.json'))).every(([folder, locked]) => {
    if (!locked || !folder.includes('node_modules/')) return true;
    const found = installed[folder];
    if (found) return found.version === locked.version;
    return locked.optional || (!devTools && (locked.dev || locked.devOptional));
  });
}

/**
 * @param {string} root
 * @returns {Promise<void>}
 */
export async function install(root) {
  // `npm ci` empties node_modules first, which would pull the floor from under a running Vigil.
  const isUpdate = existsSync(path.join(root, INSTALL_RECORD));
  console.error(isUpdate ? 'Updating dependencies...' : 'Installing dependencies (first run only)...');
  await runNpm(root, [
    ...(isUpdate ? ['install', '--no-save'] : ['ci']),
    '--include=dev',
    '--include=optional',
    '--ignore-scripts',
    '--no-audit',
  ]);
}
