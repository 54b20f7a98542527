import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { packageRoot } from '#base/package-root.ts';

const CCXT_VERSION = '4.5.92';
/** Paperclip runs as `nobody` under root, who must be able to reach this. */
const peersFolder = '/var/tmp/vigil-bench';

const sharedFolder = path.resolve(packageRoot, '../shared');
export const kalshiTapes = path.join(sharedFolder, 'data/tapes/kalshi-ws');

export interface CoreFigures {
  readonly secondStartMs: number;
  readonly idlePssMiB: number;
  readonly wakeP50Ms: number;
  readonly runsPerSecond: number;
  readonly ticketCreatesPerSecond: number;
}

/** Its script installs it the first time. Undefined without that script. */
export function measurePaperclip(): CoreFigures | undefined {
  const script = path.join(sharedFolder, 'peers/paperclip/measure.mjs');
  if (!existsSync(script)) return undefined;
  return JSON.parse(
    execFileSync(process.execPath, [script, path.join(peersFolder, 'paperclip')], {
      stdio: ['ignore', 'pipe', 2],
    }).toString(),
  ) as CoreFigures;
}

/** The file of its order book, which is all of it that is loaded. */
export function installCcxt(): string {
  const folder = path.join(peersFolder, `ccxt-${CCXT_VERSION}`);
  const file = path.join(folder, 'node_modules/ccxt/js/src/base/ws/OrderBook.js');
  if (existsSync(file)) return file;
  mkdirSync(folder, { recursive: true });
  execFileSync(
    'npm',
    ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', `ccxt@${CCXT_VERSION}`],
    { stdio: ['ignore', 2, 2] },
  );
  return file;
}
