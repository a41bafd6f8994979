import { describe, expect, it, vi } from 'vitest';
import { RastraError } from '../../src/index.js';
import {
  AmbientLight,
  createBox,
  Mesh,
  OrthographicCamera,
  PerspectiveCamera,
  PhongMaterial,
  SceneNode,
} from '../../src/scene/index.js';
import { createStage, expectNear, group, mapOf, SQUARE, square } from './support.js';

const [RED, GREEN, BLUE] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const flat = (color, z, material) => square({ color, unlit: true, ...material }, { position: [0, 0, z] });

describe.each(['wasm', 'js'])('SceneRenderer on %s', (backend) => {
  it('culls back faces, mirrored or not, and lights those of a double-sided material', async () => {
    const { draw } = await createStage(backend);
    const front = draw(square())();
    expect(front[0]).toBeGreaterThan(200);
    expect(draw(square({}, { scale: [-1, 1, 1] }))()).toEqual(front);
    expect(draw(square({}, { scale: [1, 1, -1] }))()).toEqual([0, 0, 0, 0]);
    expect(draw(square().rotate([0, 1, 0], 180))()).toEqual([0, 0, 0, 0]);
    expect(draw(square({ doubleSided: true }, { scale: [1, 1, -1] }))()).toEqual(front);
    expect(draw(square({ doubleSided: true }).rotate([0, 1, 0], 180))()).toEqual(front);
  });

  it('blends from back to front over what is opaque, whatever the order of the nodes', async () => {
    const { draw } = await createStage(backend);
    const layers = [flat(RED, 1, { opacity: 0.5 }), flat(GREEN, 0, { opacity: 0.5 }), flat(BLUE, -1)];
    expectNear(draw(group(...layers))(), [128, 64, 64, 255], 1);
    expectNear(draw(group(...layers.toReversed()))(), [128, 64, 64, 255], 1);
  });

  it.each([
    ['a perspective', (z) => new PerspectiveCamera({ position: [0.1, 0, z] }).lookAt([0, 0, 0])],
    ['an orthographic', (z) => new OrthographicCamera({ position: [0.1, 0, z] }).lookAt([0, 0, 0])],
  ])('blends the panes of one mesh from back to front for %s camera, on either side', async (_, cameraAt) => {
    const { draw } = await createStage(backend);
    // The middle one faces the other way.
    const pane = (z, side) => [-9 * side, -9, z, 9 * side, -9, z, 0, 9, z];
    const shape = {
      positions: new Float32Array([pane(1, 1), pane(-1, 1), pane(0, -1)].flat()),
      colors: new Float32Array(
        [RED, BLUE, GREEN].flatMap((color) =>
          Array(3)
            .fill([...color, 0.5])
            .flat(),
        ),
      ),
    };
    const mesh = square({ unlit: true, alphaMode: 'blend', doubleSided: true }, { shape });
    const options = { background: [0, 0, 0, 1] };
    expectNear(draw(mesh, cameraAt(5), options)(), [128, 64, 32, 255], 1);
    expectNear(draw(mesh, cameraAt(-5), options)(), [32, 64, 128, 255], 1);
  });

  it("keeps the order of a blended mesh's layers that lie in one plane", async () => {
    const { draw } = await createStage(backend);
    const shape = {
      positions: new Float32Array([-9, -9, 0, 9, -9, 0, 0, 30, 0, -9, -30, 0, 9, -30, 0, 0, 9, 0]),
      colors: new Float32Array(
        [RED, BLUE].flatMap((color) =>
          Array(3)
            .fill([...color, 0.5])
            .flat(),
        ),
      ),
    };
    for (const y of [-3, 3]) {
      const camera = new PerspectiveCamera({ position: [0, y, 5] }).lookAt([0, 0, 0]);
      const mesh = square({ unlit: true, alphaMode: 'blend' }, { shape });
      expectNear(draw(mesh, camera, { background: [0, 0, 0, 1] })(), [64, 0, 128, 255], 1);
    }
  });

  it.each([-0.2, 0, 0.2])('blends what is inside a vessel, at z = %f, between its back and its front', async (z) => {
    const { draw } = await createStage(backend);
    const box = (side, material, position) =>
      square(
        { unlit: true, opacity: 0.5, ...material },
        { shape: createBox({ width: side, height: side, depth: side }), position },
      );
    const parts = [box(1.5, { color: BLUE, doubleSided: true }), box(0.5, { color: RED }, [0, 0, z])];
    for (const order of [parts, parts.toReversed()]) {
      expectNear(draw(group(...order), undefined, { background: [0, 0, 0, 1] })(), [64, 0, 159, 255], 1);
    }
  });

  it('blends each side of two crossing panes in its own order', async () => {
    const { draw } = await createStage(backend);
    const panes = [RED, BLUE].map((color, at) => flat(color, 0, { opacity: 0.5 }).rotate([0, 1, 0], 60 * at - 30));
    for (const order of [panes, panes.toReversed()]) {
      const at = draw(group(...order), undefined, { background: [0, 0, 0, 1] });
      expectNear([...at(4), ...at(12)], [64, 0, 128, 255, 128, 0, 64, 255], 1);
    }
  });

  it("turns a normal map's slopes with its transform only if the tangents are generated", async () => {
    const { draw } = await createStage(backend);
    const greenOf = (shape, transform) => {
      const mesh = square({ normalMap: { ...mapOf([128, 218, 218, 255]), transform } }, { shape });
      return draw(mesh, undefined, { view: 'normals' })()[1];
    };
    const withTangents = { ...SQUARE, tangents: new Float32Array(Array(4).fill([1, 0, 0, 1]).flat()) };
    const flip = { scale: [1, -1] };
    expectNear([greenOf(SQUARE), greenOf(SQUARE, flip), greenOf(withTangents, flip)], [218, 37, 218], 1);
  });

  it('lets the solid parts of a blended mesh hide its other parts', async () => {
    const { draw } = await createStage(backend);
    const shape = {
      positions: new Float32Array([1, 0].flatMap((z) => [-9, -9, z, 9, -9, z, 0, 9, z])),
      colors: new Float32Array([RED, RED, RED, BLUE, BLUE, BLUE].flatMap((color) => [...color, 1])),
    };
    expect(draw(square({ unlit: true, alphaMode: 'blend' }, { shape }))()).toEqual([255, 0, 0, 255]);
  });

  it('treats alpha as the material says', async () => {
    const { draw } = await createStage(backend);
    const map = { ...mapOf([51, 255, 255, 51], [204, 255, 255, 204]), filter: 'nearest' };
    const alphas = (material) => [2, 13].map((x) => draw(square(material))(x, 8)[3]);
    expect(alphas({ colorMap: map })).toEqual([255, 255]);
    expect(alphas({ colorMap: map, alphaMode: 'mask' })).toEqual([0, 255]);
    expect(alphas({ colorMap: map, alphaMode: 'blend' })).toEqual([51, 204]);
    expect(alphas({ opacityMap: map })).toEqual([51, 204]);
  });

  it('returns the background as it was given', async () => {
    const { draw } = await createStage(backend);
    expectNear(draw(group(), undefined, { background: [1, 0.4, 0, 0.6] })(), [255, 102, 0, 153], 1);
  });

  it("uses the camera's lights in place of the rig, and none that are hidden", async () => {
    const { draw } = await createStage(backend);
    const camera = new PerspectiveCamera({ position: [0, 0, 2] }).add(
      new AmbientLight({ color: GREEN, intensity: 0.5 }),
    );
    expect(draw(square(), camera)()).toEqual([0, 188, 0, 255]);
    expect(draw(group(square(), camera), camera)()).toEqual([0, 188, 0, 255]);
    expect(draw(group(square(), new AmbientLight({ visible: false })))()).toEqual([0, 0, 0, 255]);
  });

  it('draws lines and points', async () => {
    const { draw } = await createStage(backend);
    const material = new PhongMaterial({ color: RED });
    const positions = new Float32Array([-0.5625, 0.0625, 0, 0.5625, 0.0625, 0]);
    const row = (mode) => [0, 3, 8, 12].map((x) => draw(new Mesh({ shape: { mode, positions }, material }))(x, 7)[0]);
    expect(row('points')).toEqual([0, 255, 0, 255]);
    expect(row('lines')).toEqual([0, expect.any(Number), 255, expect.any(Number)]);
  });

  it('fits depth to a speck by the eye and a vast floor around it', async () => {
    const { draw } = await createStage(backend);
    const floor = square({ color: BLUE, unlit: true }, { position: [0, -1, 0], scale: [1000, 1000, 1] }).rotate(
      [1, 0, 0],
      -90,
    );
    const speck = square({ color: RED, unlit: true }, { position: [0, 0, -0.01], scale: [0.001, 0.001, 1] });
    const pixel = draw(group(floor, speck), new PerspectiveCamera());
    expect([pixel(), pixel(8, 15), pixel(0, 8)]).toEqual([
      [255, 0, 0, 255],
      [0, 0, 255, 255],
      [0, 0, 255, 255],
    ]);
  });

  it('uploads once, and frees on release and dispose', async () => {
    const { rasterizer, renderer, draw } = await createStage(backend);
    const spies = ['createProgram', 'createGeometry', 'createTexture'].map((name) => vi.spyOn(rasterizer, name));
    const { image } = mapOf([9, 9, 9, 255]);
    const scene = group(square({ colorMap: { image } }), square({ colorMap: { image }, color: RED }));
    draw(scene);
    const before = draw(scene)();
    expect(spies.map(({ mock }) => mock.calls.length)).toEqual([1, 1, 1]);

    const frees = spies.map(({ mock }) => vi.spyOn(mock.results[0].value, 'dispose'));
    renderer.release(scene);
    expect(frees.map(({ mock }) => mock.calls.length)).toEqual([0, 1, 1]);
    expect(draw(scene)()).toEqual(before);
    renderer.dispose();
    expect(frees[0]).toHaveBeenCalledOnce();
    expect(() => draw(scene)).toThrow(/disposed/);
  });

  it.each([
    [/position of node "cup".*NaN/, (draw) => draw(square({}, { name: 'cup', position: [0, Number.NaN, 0] }))],
    [/root of a loaded model/, (draw) => draw({ root: square() })],
    [/camera must be/, (draw) => draw(square(), new SceneNode())],
    [/fov.*200/, (draw) => draw(square(), new PerspectiveCamera({ fov: 200 }))],
    [/far.*above 2.*1/, (draw) => draw(square(), new PerspectiveCamera({ near: 2, far: 1 }))],
    [/no option "colour"/, () => square({ colour: RED })],
    [/color of material.*#ff0000/, (draw) => draw(square({ color: '#ff0000' }))],
    [/opacity of material.*NaN/, (draw) => draw(square({ opacity: Number.NaN }))],
    [/colorMap.*image/, (draw) => draw(square({ colorMap: mapOf([0, 0, 0, 0]).image }))],
    [/alphaMode.*"glass"/, (draw) => draw(square({ alphaMode: 'glass' }))],
    [/uvs.*4 × 2/, () => new Mesh({ shape: { ...SQUARE, uvs: new Float32Array(3) } })],
    [
      /index 7.*4 vertices/,
      () => new Mesh({ shape: { positions: SQUARE.positions, indices: new Uint8Array([0, 1, 7]) } }),
    ],
  ])('refuses with %s, and works afterwards', async (message, misuse) => {
    const { draw } = await createStage(backend);
    expect(() => misuse(draw)).toThrow(RastraError);
    expect(() => misuse(draw)).toThrow(message);
    expect(draw(flat(RED, 0))()).toEqual([255, 0, 0, 255]);
  });
});
