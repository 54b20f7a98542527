import { defineConfig } from 'tsdown';
import { entries } from './base/entries.ts';

// One flat folder, since every file finds the package's root one level up.
export default defineConfig([
  { entry: entries, platform: 'node', target: 'node24', fixedExtension: false, dts: false },
  { entry: { strategy: entries.strategy }, fixedExtension: false, dts: { dtsOnly: true } },
]);
