import { defineConfig } from 'vitest/config';
import { SkipReporter } from './testing/skip-reporter.ts';

export default defineConfig({
  test: {
    include: ['**/*.test.ts'],
    exclude: ['**/node_modules/**', '**/.*/**', 'dist/**'],
    globalSetup: ['testing/global-setup.ts'],
    reporters: ['default', new SkipReporter()],
    maxWorkers: 2,
    testTimeout: 30_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 15_000, interval: 20 } },
    unstubEnvs: true,
  },
});
