// Builds the package's ES modules, or the part that `--mode` names in `PARTS`; with `readable` in the mode, unminified.
// The demo has a configuration of its own.
import { appendFileSync, readFileSync } from 'node:fs';
import { builtinModules } from 'node:module';
import { fileURLToPath } from 'node:url';
import { defineConfig, esmExternalRequirePlugin, transformWithOxc, Visitor } from 'vite';

const LINE_LENGTH = 1200;

const read = (path) => readFileSync(new URL(path, import.meta.url));

/** The entry has the kernel inlined; this copy is for those who would inspect it or load it themselves. */
const shipKernel = {
  name: 'ship-kernel',
  generateBundle() {
    this.emitFile({ type: 'asset', fileName: 'kernel.wasm', source: read('build/kernel.wasm') });
  },
};

/** Vite lists the licence file at the top of each package. Some have none, and some hold others' code. */
export const completeNotices = {
  name: 'complete-notices',
  writeBundle({ dir }) {
    const codecs = ['jpeg', 'webp'].map(
      (name) => `## The codec in @jsquash/${name}\n\n${read(`node_modules/@jsquash/${name}/codec/LICENSE.codec.md`)}`,
    );
    const assemblyScript = `## AssemblyScript's loader and standard library (Apache-2.0)\n\n${read('node_modules/assemblyscript/NOTICE')}`;
    const notices = ['', assemblyScript, ...codecs, read('src/formats/NOTICES.md')];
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

/** Squoosh's decoders need classes that Node lacks. They get a global scope of their own, so that the real one is left alone. */
const SQUOOSH_GLOBALS = {
  globalThis: [fileURLToPath(new URL('src/formats/image/squoosh-globals.ts', import.meta.url)), 'globals'],
};

/** The codecs' scripts. A classic one is given the variable that it declares, which becomes its default export. */
const EMSCRIPTEN_SCRIPTS = [
  { path: '@jsquash/jpeg/codec/dec/mozjpeg_dec.js', inject: SQUOOSH_GLOBALS },
  { path: '@jsquash/webp/codec/dec/webp_dec.js', inject: SQUOOSH_GLOBALS },
  { path: '@jsquash/avif/codec/dec/avif_dec.js', inject: SQUOOSH_GLOBALS },
  { path: '@jsquash/jpeg/codec/enc/mozjpeg_enc.js' },
  { path: '@jsquash/webp/codec/enc/webp_enc_simd.js' },
  { path: 'three/examples/jsm/libs/basis/basis_transcoder.js', declares: 'BASIS' },
  { path: 'draco3dgltf/draco_decoder_gltf_nodejs.js', declares: 'DracoDecoderModule' },
];
const HOST_NAMES = 'process globalThis.process require module define __dirname __filename import.meta.url'.split(' ');

/**
 * Emscripten's scripts look at their host to find their WebAssembly, which we hand them instead. So they are compiled as
 * ES modules for no host in particular: they import nothing of Node's, and name no file that a bundler would copy.
 */
const emscriptenScripts = {
  name: 'emscripten-scripts',
  enforce: 'pre',
  // The development server would bundle them without this plugin.
  config: () => ({ optimizeDeps: { exclude: EMSCRIPTEN_SCRIPTS.map(({ path }) => path) } }),
  transform(code, id) {
    const script = EMSCRIPTEN_SCRIPTS.find(({ path }) => id.split('?')[0].endsWith(`/${path}`));
    if (!script) return undefined;
    const source = script.declares ? `${code}\nexport default ${script.declares};` : code;
    const define = Object.fromEntries(HOST_NAMES.map((name) => [name, 'undefined']));
    return transformWithOxc(source, script.path, { define, inject: script.inject, tsconfig: false });
  },
};

const EXR_LOADER = 'three/examples/jsm/loaders/EXRLoader.js';
const EXR_BOUNDS = fileURLToPath(new URL('src/formats/image/exr-bounds.ts', import.meta.url));
/** Places where the loader would hang, fill the memory or misread a file, and what stands there instead. */
const EXR_PATCHES = [
  [/import \{ unzlibSync \} from .*/, `import { checkRoom, unzlibSync } from ${JSON.stringify(EXR_BOUNDS)};`],
  [/out\.push\( value \);/, '$& checkRoom( out.length );'],
  // Its Huffman decoder takes no notice that its output is full, and reads the same bits for ever.
  [/(> outBufferEndOffset \) \{\s*)return false/, '$1throw new Error( "too much data" )'],
  [/(\+\+ \] = po;\s*\} else \{\s*)return false/, '$1throw new Error( "too much data" )'],
  // In tiled DWA, it takes a count of values for a length in bytes.
  [/(inOffset\.value \+=? dwaHeader\.)totalAcUncompressedCount/g, '$1acCompressedSize'],
];

const exrLoader = {
  name: 'exr-loader',
  enforce: 'pre',
  config: () => ({ optimizeDeps: { exclude: [EXR_LOADER] } }),
  transform(code, id) {
    if (!id.split('?')[0].endsWith(EXR_LOADER)) return undefined;
    return EXR_PATCHES.reduce((patched, [place, replacement]) => {
      if (patched.search(place) < 0) this.error(`${EXR_LOADER} has changed: nothing matches ${place}`);
      return patched.replace(place, replacement);
    }, code);
  },
};

/** What any build of the codecs needs. */
export const codecScripts = [emscriptenScripts, exrLoader];

/** AssemblyScript's loader assigns its polyfill to `Object.hasOwn`, which may be frozen. It gets a variable instead. */
const localPolyfill = {
  name: 'local-polyfill',
  transform: {
    filter: { id: /@assemblyscript\/loader/ },
    async handler(source, id) {
      const { code } = await transformWithOxc(source, id, { define: { 'Object.hasOwn': 'hasOwn' }, tsconfig: false });
      return `let { hasOwn } = Object;\n${code}`;
    },
  },
};

/** Error messages and `console.log` show the names of classes. */
const keepNames = { class: true, function: false };

const ENTRIES = {
  index: 'src/index.ts',
  '2d': 'src/2d/index.ts',
  scene: 'src/scene/index.ts',
  debug: 'src/debug/index.ts',
  'webgl-register': 'src/webgl/register.ts',
};

/** Code compresses best in one piece, and apart from the kernel. */
const CHUNKS = [
  { name: 'kernel', test: /kernel\.generated/ },
  { name: 'core', test: /src[\\/]core[\\/](errors|limits|validate|quote|compile)/ },
  { name: 'pipeline', test: /src[\\/]pipeline[\\/]/ },
];

const PARTS = {
  modules: {
    lib: {
      entry: {
        ...ENTRIES,
        webgl: 'src/webgl/index.ts',
        cli: 'src/cli/main.ts',
        'scene-node': 'src/node/scene.ts',
        'webgl-node': 'src/webgl/node.ts',
        'rastra-decoder': 'src/node/decoder-main.ts',
        'rastra-renderer': 'src/node/render-main.ts',
      },
      formats: ['es'],
    },
    build: { emptyOutDir: true, license: { fileName: 'THIRD-PARTY-NOTICES.md' } },
    // Every library is bundled. Only Node's own modules are left out, and only the entries for Node import them.
    plugins: [esmExternalRequirePlugin({ external: [/^node:/, ...builtinModules] }), shipKernel, completeNotices],
    output: { chunkFileNames: 'chunks/[name]-[hash].js', codeSplitting: { groups: CHUNKS } },
  },
  // For Jest, whose `require` takes no ES modules, and whose jsdom hides some of Node's globals.
  commonjs: {
    lib: {
      entry: { ...ENTRIES, scene: 'src/node/scene-required.ts', webgl: 'src/webgl/required.ts' },
      formats: ['cjs'],
    },
    build: { outDir: 'dist/commonjs' },
    options: {
      external: [/^node:/, ...builtinModules],
      transform: {
        inject: {
          TextDecoder: ['node:util', 'TextDecoder'],
          TextEncoder: ['node:util', 'TextEncoder'],
          MessageChannel: ['node:worker_threads', 'MessageChannel'],
        },
      },
    },
    output: { chunkFileNames: 'chunks/[name]-[hash].cjs', dynamicImportInCjs: false, strict: true },
  },
  global: {
    lib: { entry: 'src/webgl/global.ts', formats: ['iife'], name: 'rastraWebgl', fileName: () => 'webgl.global.js' },
    // Older pages put a function of their own at `Array.from`, which must not break their WebGL.
    options: { transform: { define: { 'Array.from': 'nativeArrayFrom' } } },
    // Where the script is evaluated inside a function or a module, its variable is no global.
    output: {
      exports: 'named',
      strict: true,
      intro: 'const nativeArrayFrom = Array.from;',
      postFooter: 'globalThis.rastraWebgl = rastraWebgl;',
    },
  },
};

export default defineConfig(({ mode }) => {
  const words = mode.split('-');
  const isMinified = !words.includes('readable');
  const { lib, build, plugins = [], options, output } = PARTS[words[0]] ?? PARTS.modules;
  return {
    logLevel: 'warn',
    plugins: [codecScripts, localPolyfill],
    // Rolldown inlines enums only if it is given them as TypeScript.
    oxc: { exclude: [/\.js$/, /layout\.generated/] },
    build: {
      target: 'es2022',
      lib,
      // Vite's own setting would leave a library's white space in: see `output`.
      minify: false,
      emptyOutDir: false,
      ...build,
      rolldownOptions: {
        ...options,
        plugins: [...plugins, isMinified && breakLines],
        output: {
          ...output,
          minify: isMinified && { compress: { keepNames }, mangle: { keepNames } },
          // V8 folds a constant only if it stays a `const`.
          topLevelVar: false,
          comments: !isMinified,
        },
      },
    },
  };
});
