import { describe, expect, it, vi } from 'vitest';
import { LimitError } from '../../src/index.js';
import { boundsOf, Mesh, markChanged, PhongMaterial, ShaderMaterial } from '../../src/scene/index.js';
import { runInNode } from '../support/process.js';
import { createStage, group, mapOf, SQUARE, square } from './support.js';

const plainImage = (side, grey) => ({
  width: side,
  height: side,
  data: new Uint8ClampedArray(4 * side ** 2).fill(grey),
});
const showing = (image) => square({ unlit: true, colorMap: { image, filter: 'nearest' } });

/** Counts what a method of the rasterizer has made, and what of that is not disposed. */
function watch(rasterizer, method) {
  const counts = { made: 0, live: 0 };
  const create = rasterizer[method].bind(rasterizer);
  rasterizer[method] = (options) => {
    const handle = create(options);
    const dispose = handle.dispose.bind(handle);
    counts.made++;
    counts.live++;
    return Object.assign(handle, { dispose: () => counts.live-- && dispose() });
  };
  return counts;
}

it('stays level when a mesh gets a new image and a new shape in each frame of a loop that never yields', async () => {
  const added =
    await runInNode(`const renderer = new scene.SceneRenderer(await rastra.createRasterizer({ width: 64, height: 64 }));
    const mesh = new scene.Mesh({ shape: scene.createSphere(), material: new scene.PbrMaterial() });
    const camera = new scene.PerspectiveCamera({ position: [0, 0, 3] });
    let before;
    for (let frame = 0; frame <= 400; frame++) {
      mesh.shape = scene.createSphere({ segments: 128 });
      mesh.material.colorMap = { image: { width: 512, height: 512, data: new Uint8ClampedArray(2 ** 20).fill(frame) } };
      renderer.render(mesh, camera, { shadows: true });
      renderer.readPixels();
      before ??= megabytes();
    }
    console.log(peakMegabytes() - before);`);
  expect(Number(added)).toBeLessThan(150);
});

it('gives the memory of a large picture back while small ones keep coming', async () => {
  const output =
    await runInNode(`const model = ${JSON.stringify(`${import.meta.dirname}/../cases/framing/tall-box.glb`)};
    await scene.renderModel(model, { width: 64, height: 64 });
    const before = megabytes();
    await scene.renderModel(model, { width: 5000, height: 5000 });
    for (let call = 0; call < 20; call++) await scene.renderModel(model, { width: 64, height: 64 });
    console.log(megabytes() - before);`);
  expect(Number(output)).toBeLessThan(150);
});

describe.each(['wasm', 'js'])('a SceneRenderer on %s', (backend) => {
  it('draws an image and a shape as they are once they are marked as changed', async () => {
    const { draw } = await createStage(backend);
    const colorMap = mapOf([255, 0, 0, 255]);
    const shape = { ...SQUARE, positions: SQUARE.positions.slice() };
    const mesh = new Mesh({ shape, material: new PhongMaterial({ unlit: true, colorMap }) });
    expect(draw(mesh)(1, 8)).toEqual([255, 0, 0, 255]);

    colorMap.image.data.set([0, 0, 255, 255]);
    markChanged(colorMap.image);
    expect(draw(mesh)(1, 8)).toEqual([0, 0, 255, 255]);

    shape.positions[0] = shape.positions[9] = 0;
    markChanged(shape);
    const pixel = draw(mesh);
    expect([pixel(1, 8)[3], pixel(12, 8)[3], boundsOf(mesh).min[0]]).toEqual([0, 255, 0]);
  });

  it('poses a changed shape again', async () => {
    const { draw } = await createStage(backend);
    const offsets = new Float32Array(12);
    const shape = { ...SQUARE, morphTargets: [{ positions: offsets }] };
    const mesh = new Mesh({ shape, morphWeights: [1] });
    expect(draw(mesh)(1, 8)[3]).toBe(255);
    offsets[0] = offsets[9] = 1;
    markChanged(shape);
    expect(draw(mesh)(1, 8)[3]).toBe(0);
  });

  it('draws again what it has freed for going undrawn', async () => {
    const { rasterizer, draw } = await createStage(backend);
    const textures = watch(rasterizer, 'createTexture');
    const first = showing(plainImage(512, 77));
    const expected = draw(first)();
    for (let frame = 0; frame < 40; frame++) draw(showing(plainImage(512, frame)));
    expect(textures.live).toBeLessThan(12);
    expect([draw(first)(), textures.made]).toEqual([expected, 42]);
  });
});

describe('a SceneRenderer', () => {
  it('stops uploading large scenes that take turns, and frees one that no longer comes', async () => {
    const { rasterizer, draw } = await createStage('wasm');
    const textures = watch(rasterizer, 'createTexture');
    const scenes = [10, 20, 30].map((grey) => showing(plainImage(2048, grey)));
    for (let frame = 0; frame < 30; frame++) expect(draw(scenes[frame % 3])()[0]).toBe(10 + 10 * (frame % 3));
    expect(textures.made).toBe(6);
    for (let frame = 0; frame < 10; frame++) draw(scenes[0]);
    expect(textures.live).toBe(1);
  });

  it('frees the programs of shaders that are no longer drawn', async () => {
    const { rasterizer, draw } = await createStage('js');
    const programs = watch(rasterizer, 'createProgram');
    const vertex = '#version 300 es\nin vec3 position; void main() { gl_Position = vec4(position, 1); }';
    for (let frame = 0; frame < 600; frame++) {
      const fragment = `#version 300 es\nout lowp vec4 color; void main() { color = vec4(${frame}.0 / 600.0); }`;
      draw(new Mesh({ shape: SQUARE, material: new ShaderMaterial({ vertex, fragment }) }));
    }
    expect(programs.live).toBeLessThan(300);
  });

  it('frees what is not drawn before it runs out of memory', async () => {
    const { rasterizer, draw } = await createStage('js');
    const textures = watch(rasterizer, 'createTexture');
    const create = rasterizer.createTexture;
    vi.spyOn(rasterizer, 'createTexture').mockImplementation((options) => {
      if (textures.live === 2) throw new LimitError('out of memory', 'OUT_OF_MEMORY');
      return create(options);
    });
    for (const grey of [10, 20, 30]) expect(draw(showing(plainImage(1, grey)))()[0]).toBe(grey);
    const three = group(...[1, 2, 3].map((grey) => showing(plainImage(1, grey))));
    expect(() => draw(three)).toThrow(/out of memory/);
  });
});

it('markChanged refuses what is neither a shape nor an image, and a shape that is now broken', () => {
  expect(() => markChanged(square())).toThrow(/a shape or an image/);
  const { shape } = new Mesh({ shape: { ...SQUARE, indices: SQUARE.indices.slice() } });
  shape.indices[0] = 9;
  expect(() => markChanged(shape)).toThrow(/index 9 is out of range/);
});
