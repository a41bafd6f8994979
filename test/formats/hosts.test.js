// The codecs on hosts that forbid things, each in a process of its own. Needs dist/.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { casePath, imageInCase } from './helpers.js';

const ENTRY = new URL('../../dist/scene.js', import.meta.url);
const IMAGES = ['png-palette', 'jpeg-progressive', 'webp-lossy', 'ktx2-uastc'].map((name) =>
  Buffer.from(imageInCase(name)).toString('base64'),
);
const MESHES = ['gltf/draco.glb', 'gltf/meshopt.glb'].map(casePath);

/** Decodes a file for each codec, between two scripts. Gives what came of each, and the value of `after`. */
async function decodeAll(flags, before = '', after = 'null') {
  const script = `
    const { readFileSync } = await import('node:fs');
    ${before}
    const { decodeImage, loadModel } = await import(${JSON.stringify(ENTRY)});
    const outcomes = [];
    const note = (promise) => promise.then(() => 'decoded', ({ message }) => message).then((text) => outcomes.push(text));
    for (const text of ${JSON.stringify(IMAGES)}) await note(decodeImage(Buffer.from(text, 'base64')));
    for (const path of ${JSON.stringify(MESHES)}) await note(loadModel(readFileSync(path)));
    console.log(JSON.stringify({ outcomes, after: ${after} }));`;
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [
    ...flags,
    '--input-type=module',
    '-e',
    script,
  ]);
  return { ...JSON.parse(stdout), stderr };
}

const ALL_DECODED = Array(6).fill('decoded');

it('decodes Buffers with nothing deprecated', async () => {
  expect(await decodeAll(['--pending-deprecation'])).toMatchObject({ outcomes: ALL_DECODED, stderr: '' });
});

it('changes no global, not even for a moment', async () => {
  const before = `const names = Reflect.ownKeys(globalThis);
    Object.defineProperty(globalThis, 'Uint8ClampedArray', { writable: false, configurable: false });
    Object.defineProperty(globalThis, 'ImageData', { value: undefined });`;
  const { outcomes, after } = await decodeAll(
    [],
    before,
    'Reflect.ownKeys(globalThis).filter((name) => !names.includes(name))',
  );
  expect([outcomes, after]).toEqual([ALL_DECODED, ['ImageData']]);
});

it("gives back the memory of each codec's instance", async () => {
  const before = `const memories = [];
    WebAssembly.Instance = new Proxy(WebAssembly.Instance, { construct(Instance, args) {
      const instance = new Instance(...args);
      memories.push(new WeakRef(Object.values(instance.exports).find((item) => item instanceof WebAssembly.Memory)));
      return instance;
    } });
    // The engine's optimiser may hold an instance for a moment.
    async function collect() {
      for (let i = 0; i < 200 && memories.some((memory) => memory.deref()); i++) {
        await new Promise((resolve) => setTimeout(resolve, 50));
        gc();
      }
    }`;
  const { after } = await decodeAll(
    ['--expose-gc'],
    before,
    '(await collect(), memories.map((memory) => !memory.deref()))',
  );
  // JPEG, WebP, KTX2 and Draco.
  expect(after).toEqual([true, true, true, true]);
});

it.each([
  ['has no WebAssembly', 'delete globalThis.WebAssembly;', 'decoder cannot run: this host has no WebAssembly'],
  [
    'forbids compiling it',
    `const refuse = function () { throw new WebAssembly.CompileError('not here'); };
    Object.assign(WebAssembly, { Module: refuse, instantiate: async () => refuse() });`,
    'decoder cannot run: compiling is forbidden here (not here)',
  ],
])('says so when the host %s', async (_, before, message) => {
  const { outcomes } = await decodeAll([], before);
  expect(outcomes).toEqual(['decoded', ...Array(5).fill(expect.stringContaining(message))]);
});

it('needs code generation only for KTX2, and says so', async () => {
  const { outcomes } = await decodeAll(['--disallow-code-generation-from-strings']);
  expect(outcomes).toEqual(
    ALL_DECODED.with(3, expect.stringContaining('decoder cannot run: this host forbids all code generation')),
  );
});
