import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';
import { codecScripts, completeNotices } from '../vite.config.js';
import { addWorkerNotices, findWorkerPackages } from './worker-notices.js';

const source = (path) => fileURLToPath(new URL(`../src/${path}`, import.meta.url));

/** Cross-origin isolation, without which a page has no shared memory and so no threads. */
const headers = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

export default defineConfig({
  base: './',
  plugins: [codecScripts, completeNotices, addWorkerNotices],
  // The demo imports the package as its users do, but gets the sources, so that an edit shows at once.
  resolve: {
    alias: [
      { find: /^rastra$/, replacement: source('index.ts') },
      { find: /^rastra\/(.+)$/, replacement: source('$1/index.ts') },
    ],
  },
  // The server does not look for imports in workers, and would reload the page on meeting a new package there.
  optimizeDeps: { entries: ['index.html', 'webgl/worker.ts'] },
  server: { headers },
  preview: { headers },
  worker: { format: 'es', plugins: () => [codecScripts, findWorkerPackages] },
  build: {
    outDir: '../build/demo',
    emptyOutDir: true,
    license: { fileName: 'THIRD-PARTY-NOTICES.md' },
    target: 'es2022',
    cssTarget: 'chrome123',
    chunkSizeWarningLimit: 1000,
  },
});
