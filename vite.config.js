// Builds the package; with `--mode readable`, unminified. The demo has a configuration of its own.
import { appendFileSync, readFileSync } from 'node:fs';
import { builtinModules } from 'node:module';
import { defineConfig, esmExternalRequirePlugin, Visitor } from 'vite';

const LINE_LENGTH = 200;

/** The entry has the kernel inlined; this copy is for those who would inspect it or load it themselves. */
const shipKernel = {
  name: 'ship-kernel',
  generateBundle() {
    this.emitFile({ type: 'asset', fileName: 'kernel.wasm', source: readFileSync('build/kernel.wasm') });
  },
};

/** Vite lists the licence file at the top of each package. Some have none, and some hold others' code. */
const completeNotices = {
  name: 'complete-notices',
  writeBundle({ dir }) {
    const codecs = ['jpeg', 'png', 'webp'].map(
      (name) =>
        `## The codec in @jsquash/${name}\n\n${readFileSync(`node_modules/@jsquash/${name}/codec/LICENSE.codec.md`)}`,
    );
    const assemblyScript = `## AssemblyScript's loader and standard library (Apache-2.0)\n\n${readFileSync('node_modules/assemblyscript/NOTICE')}`;
    const notices = ['', assemblyScript, ...codecs, readFileSync('src/formats/NOTICES.md')];
    appendFileSync(`${dir}/THIRD-PARTY-NOTICES.md`, notices.join('\n'));
  },
};

/** Node prints the line that an uncaught error came from, and minified code is all one line. */
const breakLines = {
  name: 'break-lines',
  generateBundle(_, bundle) {
    for (const chunk of Object.values(bundle).filter(({ type }) => type === 'chunk')) {
      const starts = [0];
      const breakBefore = ({ start }) => start - starts.at(-1) > LINE_LENGTH && starts.push(start);
      const places = ['FunctionDeclaration', 'MethodDefinition', 'ThrowStatement', 'VariableDeclarator'];
      const { code } = chunk;
      new Visitor(Object.fromEntries(places.map((type) => [type, breakBefore]))).visit(this.parse(code));
      chunk.code = starts.map((start, line) => code.slice(start, starts[line + 1])).join('\n');
    }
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

/** Error messages and `console.log` show the names of classes. */
const keepNames = { class: true, function: false };

export default defineConfig(({ mode }) => ({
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
        'scene-node': 'src/node/scene.ts',
        'rastra-decoder': 'src/node/decoder-main.ts',
      },
      formats: ['es'],
    },
    // Vite's own setting would leave a library's white space in: see `output`.
    minify: false,
    license: { fileName: 'THIRD-PARTY-NOTICES.md' },
    rolldownOptions: {
      // Every library is bundled. Only Node's own modules are left out, and only the entries for Node import them.
      plugins: [
        esmExternalRequirePlugin({ external: [/^node:/, ...builtinModules] }),
        shipKernel,
        completeNotices,
        mode !== 'readable' && breakLines,
      ],
      output: {
        chunkFileNames: 'chunks/[name]-[hash].js',
        minify: mode !== 'readable' && { compress: { keepNames }, mangle: { keepNames } },
        // V8 folds a constant only if it stays a `const`.
        topLevelVar: false,
      },
    },
  },
}));
