import { defineConfig } from 'vitest/config';
import { codecScripts } from './vite.config.js';

export default defineConfig({
  plugins: [codecScripts],
  test: {
    // Node cannot load these as they are.
    server: { deps: { inline: [/_dec\.js/, /basis_transcoder/, /draco_decoder/, /gifenc/, /EXRLoader/] } },
    include: ['test/**/*.test.js'],
    maxWorkers: 2,
    // No test measures speed: these only end a hang, and must hold on a slow, busy machine.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
