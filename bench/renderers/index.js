// A renderer has
//
//   name, title    for the command line and for the table
//   isRastra       whether it is one of rastra's back ends
//   backend        its name in `createRasterizer`, if it runs in Node
//   isPeer         whether WASM's speed is stated as a ratio to it
//   whyNot()       if it may be missing: resolves to the reason that it cannot run here, or to undefined
//   run(workload, { threads: 1 | 'all', frames, name, seed })    resolves to { version, times, image }
//
// A timed frame is a clear, all draws with their uniforms, the MSAA resolve and reading the pixels back. Uploads, mipmaps,
// compilation and warm-up frames are not timed. With `threads: 1`, the whole process tree is pinned to one core.
import { whyNoChromium } from '../chromium.js';
import { runLlvmpipe, whyNoLlvmpipe } from './llvmpipe.js';
import { runRastra } from './rastra.js';
import { runRastraInChromium } from './rastra-chromium.js';
import { runSwiftShader } from './swiftshader.js';

const rastra = (backend, title) => ({
  name: backend,
  title,
  backend,
  isRastra: true,
  run: (workload, options) => runRastra(workload, { ...options, backend }),
});

const llvmpipe = (name, title, isPeer, settings) => ({
  name,
  title,
  isPeer,
  whyNot: whyNoLlvmpipe,
  run: (workload, options) => runLlvmpipe(workload, { ...options, settings }),
});

// On x86-64 llvmpipe may use 256-bit vectors, which WebAssembly does not have: the ratio is taken at equal width.
const llvmpipes =
  process.arch === 'x64'
    ? [
        llvmpipe('llvmpipe', 'llvmpipe 128-bit', true, { LP_NATIVE_VECTOR_WIDTH: '128' }),
        llvmpipe('llvmpipe-default', 'llvmpipe default', false),
      ]
    : [llvmpipe('llvmpipe', 'llvmpipe', true)];

export const renderers = [
  rastra('wasm', 'WASM'),
  { name: 'chromium', title: 'WASM in Chromium', isRastra: true, whyNot: whyNoChromium, run: runRastraInChromium },
  rastra('js', 'TypeScript'),
  ...llvmpipes,
  { name: 'swiftshader', title: 'SwiftShader', isPeer: true, whyNot: whyNoChromium, run: runSwiftShader },
];
