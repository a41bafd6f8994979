import { mkdirSync, symlinkSync } from 'node:fs';
import { beforeAll, expect, it } from 'vitest';
import { TEXELS_PNG, useWebglProject } from './project.js';

const project = useWebglProject('three');

const modelNaming = (image, buffer = 'data.bin') =>
  JSON.stringify({
    asset: { version: '2.0' },
    buffers: [{ uri: buffer, byteLength: 4 }],
    images: [{ uri: image }],
    textures: [{ source: 0 }],
  });

const ESCAPES = ['../private/photo.png', '%2e%2e/private/photo.png', 'data:/../../private/photo.png', 'link.png'];

beforeAll(() => {
  for (const folder of ['upload', 'private']) mkdirSync(project.path(folder));
  for (const name of ['upload/my wall.png', 'upload/other.png', 'private/photo.png']) project.write(name, TEXELS_PNG);
  symlinkSync(project.path('private/photo.png'), project.path('upload/link.png'));
  project.write('upload/data.bin', 'abcd');
  project.write('upload/good.gltf', modelNaming('my%20wall.png'));
  project.write('upload/buffer.gltf', modelNaming('other.png', '../private/other.glb'));
  for (const [index, uri] of ESCAPES.entries()) project.write(`upload/${index}.gltf`, modelNaming(uri));
});

/** Gives the value of each expression in turn, or the message of its error. */
async function outcomes(options, ...expressions) {
  project.write(
    'main.js',
    `import { install } from 'rastra/webgl';
    import { TextureLoader } from 'three';
    import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
    install(${JSON.stringify(options)});
    install();
    const url = (path) => new URL(path, import.meta.url).href;
    const reads = (input) => fetch(input).then(() => true, () => false);
    const image = async (path) => (await new TextureLoader().loadAsync(path)).image.width;
    const parts = async ({ parser }) =>
      [(await parser.getDependency('texture', 0))?.image.width, (await parser.getDependency('buffer', 0)).byteLength];
    const model = (path) => new GLTFLoader().loadAsync(path).then(parts);
    const parsed = (text, base) => new GLTFLoader().parseAsync(text, base).then(parts);
    const results = [];
    for (const step of [${expressions.map((code) => `() => ${code}`)}]) results.push(await step().catch((error) => error.message));
    console.log(JSON.stringify(results));`,
  );
  return JSON.parse((await project.run(process.execPath, 'main.js')).stdout);
}

const saying = (text) => expect.stringContaining(text);

it('loads a model with its side files, and an image, by path and by URL', async () => {
  const steps = ["model('upload/good.gltf')", "model(url('upload/good.gltf'))", "image(url('private/photo.png'))"];
  expect(await outcomes({}, ...steps)).toEqual([[2, 4], [2, 4], 2]);
});

it('lets fetch read no file that a model has not named', async () => {
  const inputs = [
    "'upload/other.png'",
    "url('private/photo.png')",
    "'upload/good.gltf'",
    "new Request('private/photo.png')",
    "new Request(url('package.json') + '?.glb')",
  ];
  const [, ...read] = await outcomes({}, "model('upload/good.gltf')", ...inputs.map((input) => `reads(${input})`));
  expect(read).toEqual(inputs.map(() => false));
});

it('refuses a model that names a file outside its folder', async () => {
  const steps = [...ESCAPES.keys(), 'buffer'].map((name) => `model('upload/${name}.gltf')`);
  expect(await outcomes({}, ...steps)).toEqual(steps.map(() => saying('outside its folder')));
});

it('gives a parsed model no side files', async () => {
  const step = `parsed(${JSON.stringify(modelNaming('private/photo.png', 'private/photo.png'))}, '')`;
  expect(await outcomes({}, step)).toEqual([saying('Failed to load buffer')]);
});

it('reads from the folder that it is given, and from no other', async () => {
  const steps = [
    `parsed(${JSON.stringify(modelNaming('other.png'))}, 'upload/')`,
    "model('upload/0.gltf')",
    "reads('upload/link.png')",
    "image('private/photo.png')",
    "image('private/absent.png')",
  ];
  const outside = saying('outside the folder');
  expect(await outcomes({ folder: 'upload' }, ...steps)).toEqual([[2, 4], [null, 4], false, outside, outside]);
});
