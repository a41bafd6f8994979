import { describe, expect, it } from 'vitest';
import { RastraError } from '../../src/index.js';
import { DirectionalLight, Environment, Mesh, OrthographicCamera, PbrMaterial } from '../../src/scene/index.js';
import { createStage, expectNear, group, mapOf, SQUARE, square } from './support.js';

describe.each(['wasm', 'js'])('the options of a frame on %s', (backend) => {
  it('show depth, normals, overdraw and mip levels', async () => {
    const { draw } = await createStage(backend);
    const steps = group(...[0, 1, 4].map((depth, step) => square({}, { position: [step * 0.7 - 1.4, 0, -depth] })));
    const reds = (view) => [1, 8, 14].map((x) => draw(steps, undefined, { view })(x, 8)[0]);
    expectNear(reds('depth'), [255, 191, 0], 1);
    expectNear(reds('overdraw'), [184, 122, 61], 1.5);
    expectNear(draw(square().rotate([0, 1, 0], 30), undefined, { view: 'normals' })(), [191, 128, 238, 255], 1);
    const colorMap = mapOf(...Array(64).fill([0, 0, 0, 255]));
    expectNear(draw(square({ colorMap }), undefined, { view: 'mip-levels' })(), [0, 255, 0, 255], 1);
  });

  it('draw edges alone, or over the surface', async () => {
    const { draw } = await createStage(backend);
    const mesh = new Mesh({
      shape: { ...SQUARE, normals: undefined },
      material: new PbrMaterial({ color: [1, 0, 0] }),
    });
    const [surface, edges, both] = [false, true, 'overlay'].map((wireframe) => draw(mesh, undefined, { wireframe }));
    expectNear(edges(8, 7), surface(8, 7), 1);
    expect([edges(4, 4)[3], both(4, 4)]).toEqual([0, surface(4, 4)]);
    expect(both(8, 7)[0]).toBeLessThan(30);
  });

  it('close a cloud of bare points up, and light it as the surface that it samples', async () => {
    const { draw, rasterizer, renderer } = await createStage(backend);
    rasterizer.resize(128, 128);
    const positions = Float32Array.from(
      { length: 3 * 150 * 150 },
      (_, at) => [((at / 3) % 150) / 75 - 1, Math.floor(at / 450) / 75 - 1, 0][at % 3],
    );
    const middleRow = (shape) => {
      const mesh = new Mesh({ shape, material: new PbrMaterial({ roughness: 1 }) }).rotate([0, 1, 0], 35);
      draw(
        group(mesh, new DirectionalLight({ position: [-1, 0, 1] }).lookAt([0, 0, 0])),
        new OrthographicCamera({ position: [0, 0, 5] }),
      );
      return renderer.readPixels().data.subarray((64 * 128 + 32) * 4, (64 * 128 + 96) * 4);
    };
    expectNear(middleRow({ mode: 'points', positions }), [...middleRow(SQUARE)], 30);
  });

  it.each([
    [/no option "shadow"/, { shadow: true }],
    [/exposure.*-1/, { exposure: -1 }],
    [/toneMapping.*"filmic"/, { toneMapping: 'filmic' }],
    [/groundShadow.*2/, { groundShadow: 2 }],
    [/environment.*"studio"/, { environment: 'studio' }],
    [/intensity.*NaN/, { environment: new Environment({ intensity: Number.NaN }) }],
  ])('are refused with %s', async (message, options) => {
    const { draw } = await createStage(backend);
    expect(() => draw(square(), undefined, options)).toThrow(RastraError);
    expect(() => draw(square(), undefined, options)).toThrow(message);
  });
});
