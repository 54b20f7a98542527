// `npm run bench -- [PART...]`. The figures and their method are in docs/speed.md.
import { execFileSync } from 'node:child_process';
import { cpus, loadavg } from 'node:os';
import path from 'node:path';
import { buildPackage } from './built-vigil.ts';
import { benchCore } from './core.ts';
import { benchFirstPage } from './first-page.ts';
import { benchOrderLatency } from './order-latency.ts';
import { installCcxt } from './peers.ts';
import { benchScale } from './scale.ts';
import { benchSoak } from './soak.ts';
import { benchVerdicts } from './verdicts.ts';

function runApart(script: string, ...args: string[]): void {
  execFileSync(process.execPath, [path.join(import.meta.dirname, script), ...args], {
    env: {},
    stdio: 'inherit',
  });
}

const usual = {
  core: benchCore,
  orders: benchOrderLatency,
  verdicts: benchVerdicts,
  frames: (): void => runApart('frames.ts', installCcxt()),
  backtest: (): void => runApart('backtest.ts'),
};
const parts: Record<string, () => Promise<void> | void> = {
  ...usual,
  gate: () => runApart('gate.ts'),
  pairs: () => runApart('pairs.ts'),
  page: benchFirstPage,
  scale: benchScale,
  soak: benchSoak,
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(usual);
if (!chosen.every((name) => Object.hasOwn(parts, name))) {
  console.error(`error: The parts are ${Object.keys(parts).join(', ')}.`);
  process.exit(1);
}
console.log(
  `${cpus().length} × ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}, Node ${process.versions.node}`,
);
buildPackage();
for (const name of chosen) await parts[name]!();
