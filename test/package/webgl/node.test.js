import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { expect, it } from 'vitest';
import { readPage } from '../../docs/manual.js';
import { CHECKOUT } from '../project.js';
import { recipe, TEXELS, useWebglProject } from './project.js';

const project = useWebglProject('three');

/** Runs a module, which must end by itself and complain of nothing, and gives what it passes to `report`. */
async function run(body, ...flags) {
  const preamble = `import * as webgl from 'rastra/webgl';
    import { drawSource } from './draw.cjs';
    const report = (...values) => console.log(JSON.stringify(values));`;
  project.write('main.js', preamble + body);
  const { stdout, stderr } = await project.run(process.execPath, ...flags, 'main.js');
  expect(stderr).toBe('');
  return JSON.parse(stdout);
}

const REGISTER = '--import=rastra/webgl/register';

it('gives import and require one set of classes, and leaves the globals alone', async () => {
  const body = `const required = (await import('node:module')).createRequire(import.meta.url)('rastra/webgl');
    report(required(1, 1) instanceof webgl.WebGLRenderingContext, required.install === webgl.install, typeof document);`;
  expect(await run(body)).toEqual([true, true, 'undefined']);
});

it("keeps the program's own globals", async () => {
  const body = `globalThis.createImageBitmap = globalThis.Image = report;
    webgl.install();
    report(createImageBitmap === report, Image === report, typeof ImageBitmap);`;
  expect(await run(body)).toEqual([true, true, 'function']);
});

it('stands in for headless-gl', async () => {
  const body = `const gl = webgl.default(4, 4);
    gl.getExtension('stackgl_resize_drawingbuffer').resize(2, 1);
    const pixels = drawSource(gl, { width: 2, height: 1, data: Buffer.from(${JSON.stringify(TEXELS)}) });
    const listed = gl.getSupportedExtensions().filter((name) => name.startsWith('STACKGL_'));
    gl.getExtension('STACKGL_destroy_context').destroy();
    const second = [webgl.createWebGL2Context(1, 1), webgl.createContext(1, 1, { createWebGL2Context: true })];
    report(pixels, listed.length, gl.isContextLost(), webgl.default(0, 4), second.map(String));`;
  expect(await run(body)).toEqual([TEXELS, 2, true, null, Array(2).fill('[object WebGL2RenderingContext]')]);
});

it('loads images from paths, URLs and blobs, and tells why it cannot', async () => {
  const body = `const blob = await (await import('node:fs')).openAsBlob('texels.png');
    const base64 = Buffer.from(await blob.arrayBuffer()).toString('base64');
    const gl = webgl.createContext(2, 1);
    const load = async (src) => {
      const image = Object.assign(new Image(), { src });
      return image.decode().then(() => drawSource(gl, image), (error) => error.message);
    };
    const addresses = ['texels.png', new URL('texels.png', import.meta.url), URL.createObjectURL(blob)];
    const images = await Promise.all([...addresses, 'data:image/png;base64,' + base64, 'absent.png'].map(load));
    const bitmap = async (...args) => drawSource(gl, await createImageBitmap(blob, ...args));
    report(...images, await bitmap(), await bitmap(1, 0, 2, 1, { premultiplyAlpha: 'none' }));`;
  expect(await run(body, REGISTER)).toEqual([
    ...Array(4).fill(TEXELS),
    'cannot load the image "absent.png": file not found',
    [255, 0, 0, 255, 0, 5, 1, 7],
    [10, 200, 30, 7, 0, 0, 0, 0],
  ]);
});

it('draws a glTF file with three.js, and saves it', async () => {
  const body = `import * as THREE from 'three';
    import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
    const canvas = webgl.createCanvas(128, 128);
    const { scene } = await new GLTFLoader().loadAsync(${JSON.stringify(join(CHECKOUT, 'test/cases/images/jpeg-progressive.glb'))});
    const camera = new THREE.PerspectiveCamera(90);
    camera.position.z = 2;
    new THREE.WebGLRenderer({ canvas, antialias: true }).render(scene.add(new THREE.AmbientLight('white', Math.PI)), camera);
    canvas.savePng('out.png');
    report(canvas.getContext('webgl2').getError());`;
  expect(await run(body, REGISTER)).toEqual([0]);
  const { data } = PNG.sync.read(project.read('out.png'));
  const near = (color) => color.map((channel) => expect.toSatisfy((value) => Math.abs(value - channel) <= 14));
  const card = [48, 80].map((x) => [...data.subarray(4 * (48 * 128 + x)).subarray(0, 4)]);
  expect(card).toEqual([near([210, 50, 40, 255]), near([50, 170, 70, 255])]);
});

it("runs the manual's recipes", async () => {
  cpSync(join(CHECKOUT, 'test/cases/gltf/texture.glb'), project.path('helmet.glb'));
  await run(`${recipe('server')}report();`);
  expect(new Set(PNG.sync.read(project.read('helmet.png')).data).size).toBeGreaterThan(8);
  project.write('headless.cjs', recipe('headless'));
  expect(await project.run(process.execPath, 'headless.cjs')).toEqual({ stdout: '32\n', stderr: '' });
});

it('offers the extensions that the manual lists', async () => {
  const offered = await run(
    `report(...['webgl', 'webgl2'].map((id) => webgl.createCanvas().getContext(id).getSupportedExtensions().sort()));`,
  );
  const rows = [...readPage('docs/webgl.md').prose.matchAll(/^\| WebGL ([^|]+) \| (.*) \|$/gm)];
  const listed = (version) =>
    rows.flatMap(([, versions, names]) => (versions.includes(version) ? names.match(/\w+/g) : [])).sort();
  expect(offered).toEqual([listed('1'), listed('2')]);
});

it('frees a context that is dropped', async () => {
  const body = `const dropped = [1, 2].map((threads) => {
      const gl = webgl.createContext(64, 64, { threads });
      drawSource(gl, webgl.createCanvas(1, 1));
      return new WeakRef(gl);
    });
    await new Promise((resolve) => setTimeout(resolve, 50));
    gc();
    report(...dropped.map((reference) => reference.deref() === undefined));`;
  expect(await run(body, '--expose-gc')).toEqual([true, true]);
});

it('loses the context to a draw that outlasts the time limit', async () => {
  const body = `console.warn = () => {};
    const canvas = webgl.createCanvas(2048, 2048, { timeLimit: 0.05 });
    const gl = canvas.getContext('webgl');
    const lost = new Promise((resolve) => canvas.addEventListener('webglcontextlost', resolve));
    const shaderSource = gl.shaderSource.bind(gl);
    gl.shaderSource = (shader, text) =>
      shaderSource(shader, text.replace('gl_FragColor =', 'for (int i = 0; i < 50000; i++) gl_FragColor +='));
    drawSource(gl, webgl.createCanvas(1, 1));
    report((await lost).type, gl.isContextLost());`;
  expect(await run(body)).toEqual(['webglcontextlost', true]);
});
