import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['scripts/real-agents/*.test.ts'],
    globalSetup: ['testing/global-setup.ts'],
    reporters: ['verbose'],
    maxWorkers: 1,
    testTimeout: 180_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 90_000, interval: 50 } },
  },
});
