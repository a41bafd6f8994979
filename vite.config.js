// Builds the package. The demo has a configuration of its own.
import { appendFileSync, readFileSync } from 'node:fs';
import { builtinModules } from 'node:module';
import { defineConfig, esmExternalRequirePlugin } from 'vite';

/** The entry has the kernel inlined; this copy is for those who would inspect it or load it themselves. */
const shipKernel = {
  name: 'ship-kernel',
  generateBundle() {
    this.emitFile({ type: 'asset', fileName: 'kernel.wasm', source: readFileSync('build/kernel.wasm') });
  },
};

/** Vite lists the packages' licences, but not those of the code that is compiled into their WebAssembly. */
const addCodecNotices = {
  name: 'add-codec-notices',
  writeBundle({ dir }) {
    const codecs = ['jpeg', 'png', 'webp'].map(
      (name) =>
        `## The codec in @jsquash/${name}\n\n${readFileSync(`node_modules/@jsquash/${name}/codec/LICENSE.codec.md`)}`,
    );
    appendFileSync(`${dir}/THIRD-PARTY-NOTICES.md`, ['', ...codecs, readFileSync('src/formats/NOTICES.md')].join('\n'));
  },
};

/** We hand each image codec its WebAssembly. Its own fallback URL for the file would make Vite inline a second copy. */
export const dropCodecUrls = {
  name: 'drop-codec-urls',
  enforce: 'pre',
  transform: {
    filter: { id: /@jsquash.*\.js$/ },
    handler: (code) => code.replace(/new URL\(['"]\w+\.wasm['"], ?import\.meta\.url\)/g, 'undefined'),
  },
};

/** Draco's decoder too is handed its WebAssembly. Its way to read the file in Node would break bundles for browsers. */
export const dropDracoFileAccess = {
  name: 'drop-draco-file-access',
  enforce: 'pre',
  transform: {
    filter: { id: /draco3dgltf.*\.js$/ },
    handler: (code) => code.replace(/require\("node:fs"\)|__dirname|__filename/g, 'undefined'),
  },
};

export default defineConfig({
  logLevel: 'warn',
  plugins: [dropDracoFileAccess, dropCodecUrls],
  build: {
    target: 'es2022',
    lib: {
      entry: {
        index: 'src/index.ts',
        '2d': 'src/2d/index.ts',
        scene: 'src/scene/index.ts',
        debug: 'src/debug/index.ts',
        cli: 'src/cli/main.ts',
        'cli-decoder': 'src/cli/decoder-main.ts',
      },
      formats: ['es'],
    },
    // Users' bundlers minify; in Node, stack traces and profiles stay readable.
    minify: false,
    license: { fileName: 'THIRD-PARTY-NOTICES.md' },
    rolldownOptions: {
      // Every library is bundled. Only Node's own modules are left out, and only the command imports them.
      plugins: [esmExternalRequirePlugin({ external: [/^node:/, ...builtinModules] }), shipKernel, addCodecNotices],
      // V8 folds a constant only if it stays a `const`.
      output: { topLevelVar: false, chunkFileNames: 'chunks/[name]-[hash].js' },
    },
  },
});
