import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.js'],
    maxWorkers: 2,
    // No test measures speed: these only end a hang, and must hold on a slow, busy machine.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
