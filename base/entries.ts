import path from 'node:path';
import { packageRoot } from './package-root.ts';

/** The modules that are run or imported by their path. Each has a file of its own in the built package. */
export const entries = {
  main: 'apps/control/main.ts',
  guest: 'desk/strategies/plug-ins/guest.ts',
  'parser-thread': 'connectors/news/parser-thread.ts',
  strategy: 'strategies/strategy.ts',
};

export const isBuilt = import.meta.filename.endsWith('.js');

export const entryPath = (name: keyof typeof entries): string =>
  path.join(packageRoot, isBuilt ? `dist/${name}.js` : entries[name]);
