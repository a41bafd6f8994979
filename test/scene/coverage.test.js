import { describe, expect, it, onTestFinished } from 'vitest';
import { createRasterizer } from '../../src/index.js';
import { loadModel, PerspectiveCamera, renderModel, SceneRenderer } from '../../src/scene/index.js';
import { rastra, scratchFolder } from '../cli/support.js';
import { Gltf } from '../formats/gltf/support.js';
import { TOWER } from './picture-models.js';

const CORNERS = 'v 0 0 0\nv 1 0 0\nv 0 1 0\n';
const REFUSAL = { code: 'LIMIT_EXCEEDED', message: expect.stringContaining('more than 2048 times') };
const draw = (text, options) => renderModel(Buffer.from(text), { width: 512, samples: 1, ...options });

function copiesOf(mode, elements, copies) {
  const gltf = new Gltf();
  const indices = Uint8Array.from({ length: elements }, (_, at) => at % 3);
  Object.assign(gltf.primitive, { mode, indices: gltf.accessor(indices, 'SCALAR') });
  gltf.nodes = Array.from({ length: copies }, () => ({ mesh: 0 }));
  gltf.scenes = [{ nodes: [...gltf.nodes.keys()] }];
  return JSON.stringify(gltf);
}

describe('the limit on coverage', () => {
  it.each([
    ['triangles', CORNERS + 'f 1 2 3\n'.repeat(20_000)],
    ['copies', copiesOf(4, 300, 200)],
    ['lines', copiesOf(1, 30_000, 500)],
    ['points', copiesOf(0, 30_000, 500)],
  ])('refuses a heap of %s', async (_, text) => {
    await expect(draw(text)).rejects.toMatchObject(REFUSAL);
  });

  it('is lower under many lights', async () => {
    const gltf = JSON.parse(copiesOf(4, 3000, 1));
    expect((await draw(JSON.stringify(gltf))).triangles).toBe(1000);
    gltf.extensions = { KHR_lights_punctual: { lights: [{ type: 'point' }] } };
    gltf.nodes.push(...Array(128).fill({ extensions: { KHR_lights_punctual: { light: 0 } } }));
    gltf.scenes = [{ nodes: [...gltf.nodes.keys()] }];
    await expect(draw(JSON.stringify(gltf))).rejects.toThrow('128 times, which is the limit under 128 lights');
  });

  it('counts to within a percent', async () => {
    // Each covers half the frame.
    const view = { view: 'front', orthographic: true, margin: 0 };
    expect((await draw(CORNERS + 'f 1 2 3\n'.repeat(4050), view)).triangles).toBe(4050);
    await expect(draw(CORNERS + 'f 1 2 3\n'.repeat(4100), view)).rejects.toMatchObject(REFUSAL);
  });

  it('counts only what is in view of triangles that reach behind the eye', async () => {
    const floor = `v -99 0 99\nv 99 0 99\nv 0 0 -99\n${'f 1 2 3\n'.repeat(3000)}`;
    // The maps of occlusion would see the whole floor.
    const view = { eye: [0, 1, 0], occlusion: false };
    expect((await draw(floor, { ...view, target: [0, 1, -1] })).triangles).toBe(3000);
    await expect(draw(floor, { ...view, target: [0, 0, -1] })).rejects.toMatchObject(REFUSAL);
  });

  it('counts what only a shadow sees', async () => {
    const flat = `v 0 0 0\nv 1 0 0\nv 0 0 1\n${'f 1 2 3\n'.repeat(100_000)}`;
    const edgeOn = { view: 'front', orthographic: true };
    expect((await draw(flat, edgeOn)).triangles).toBe(100_000);
    await expect(draw(flat, { ...edgeOn, groundShadow: true })).rejects.toMatchObject(REFUSAL);
  });

  it.each(['wasm', 'js'])('guards a SceneRenderer on %s, which draws on afterwards', async (backend) => {
    const rasterizer = await createRasterizer({ width: 512, height: 512, backend });
    onTestFinished(() => rasterizer.dispose());
    const renderer = new SceneRenderer(rasterizer);
    const camera = new PerspectiveCamera({ position: [0.2, 0.2, 0.2] });
    const pixelOf = async (copies) => {
      const model = await loadModel(Buffer.from(CORNERS + 'f 1 2 3\n'.repeat(copies)));
      renderer.render(model.root, camera);
      return rasterizer.readPixels().data[4 * (512 * 256 + 256) + 3];
    };
    await expect(pixelOf(20_000)).rejects.toMatchObject(REFUSAL);
    expect(await pixelOf(1)).toBe(255);
  });

  it('does not stop the next model of a run', async () => {
    const path = scratchFolder({ 'heap.obj': CORNERS + 'f 1 2 3\n'.repeat(20_000), 'tower.obj': TOWER });
    const { status, stdout } = await rastra(
      'render',
      path('heap.obj'),
      path('tower.obj'),
      '-o',
      path('out/'),
      '--json',
    );
    const reports = stdout.trim().split('\n').map(JSON.parse);
    expect([status, reports]).toMatchObject([1, [{ code: 'LIMIT_EXCEEDED' }, { triangles: 12 }]]);
  });
});
