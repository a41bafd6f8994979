import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';
import { dropCodecUrls, dropDracoFileAccess } from '../vite.config.js';

const source = (path) => fileURLToPath(new URL(`../src/${path}`, import.meta.url));

export default defineConfig({
  base: './',
  plugins: [dropDracoFileAccess, dropCodecUrls],
  // The demo imports the package as its users do, but gets the sources, so that an edit shows at once.
  resolve: {
    alias: [
      { find: /^rastra$/, replacement: source('index.ts') },
      { find: /^rastra\/(.+)$/, replacement: source('$1/index.ts') },
    ],
  },
  build: { outDir: '../build/demo', emptyOutDir: true },
});
