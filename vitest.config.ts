import { defineConfig } from 'vitest/config';
import { SkipReporter } from './testing/skip-reporter.ts';

export default defineConfig({
  test: {
    include: ['**/*.test.ts'],
    exclude: ['**/node_modules/**', '**/.*/**', 'dist/**', 'scripts/{real-agents,install}/**'],
    globalSetup: ['testing/global-setup.ts'],
    reporters: ['default', new SkipReporter()],
    // Twice the cores, since most tests spend their time waiting on servers and timers.
    maxWorkers: 4,
    testTimeout: 30_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 15_000, interval: 20 } },
    unstubEnvs: true,
  },
});
