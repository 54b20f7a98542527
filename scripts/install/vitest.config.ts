import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['scripts/install/*.test.ts'],
    reporters: ['verbose'],
    testTimeout: 600_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 250 } },
  },
});
