import { existsSync } from 'node:fs';
import Module from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { install, isInstalled } from './install.js';
import { switchToNode24 } from './node-24.js';
import { oneAtATime } from './one-at-a-time.js';
import { buildUi, isUiBuilt } from './ui-build.js';

const root = fileURLToPath(new URL('..', import.meta.url));

/** A package has no lockfile, and comes installed and built. */
export const isCheckout = existsSync(path.join(root, 'package-lock.json'));

/**
 * Installs and builds what a checkout lacks, and returns on Node 24. A failure ends the process.
 * @param {{ ui: boolean, devTools?: boolean }} needs
 * @returns {Promise<void>}
 */
export async function getReady({ ui, devTools = false }) {
  try {
    if (isCheckout) await prepareCheckout(ui, devTools);
    await switchToNode24();
  } catch (error) {
    console.error(`error: ${error instanceof Error ? error.message : String(error)}`);
    process.exit(1);
  }
  // The default place is in the shared temporary folder, where another user could plant code.
  Module.enableCompileCache(path.join(root, 'node_modules/.cache/vigil'));
}

/**
 * @param {boolean} ui
 * @param {boolean} devTools
 * @returns {Promise<void>}
 */
async function prepareCheckout(ui, devTools) {
  const mustBuild = () => ui && !isUiBuilt(root);
  if (isInstalled(root, { devTools }) && !mustBuild()) return;
  await oneAtATime(root, async () => {
    if (!isInstalled(root, { devTools: devTools || mustBuild() })) await install(root);
    if (mustBuild()) await buildUi(root);
  });
}
