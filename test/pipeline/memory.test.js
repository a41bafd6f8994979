import { setTimeout } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { describe, expect, it } from 'vitest';
import { createRasterizerSync, LimitError } from '../../src/index.js';
import { COVER, compile, cover, expectPixels, flatProgram, mesh, PASS_POSITION, painter, RED } from './support.js';

/** A rasterizer whose back end counts its live resources, and runs out of memory at `most` of them. */
function metered() {
  const r = createRasterizerSync({ width: 4, height: 4, backend: 'js' });
  const { backend } = r.frame.device;
  const meter = { live: 0, most: Infinity };
  for (const method of ['createProgram', 'createBuffer', 'createImage', 'createView', 'createQuery']) {
    const create = backend[method].bind(backend);
    backend[method] = (...parameters) => {
      if (meter.live >= meter.most) throw new LimitError('out of memory', 'OUT_OF_MEMORY');
      meter.live++;
      return Object.assign(create(...parameters), { dispose: () => meter.live-- });
    };
  }
  return { meter, r };
}

describe("the back end's resources", () => {
  it('are all freed with their handle, those made while drawing too', () => {
    const { r, meter } = metered();
    const paint = painter(r, 'uniform sampler2D map; void main() { color = texture(map, uv); }');
    const before = meter.live;
    const [program, geometry, target] = [flatProgram(r), cover(r), r.createRenderTarget({ width: 2, height: 2 })];
    r.draw({ program, geometry, target, mode: 'triangle-fan', wireframe: 'overlay' });
    paint({ map: target.color });
    target.resize(3, 3);
    paint({ map: target.depth });
    for (const handle of [program, geometry, target, target]) handle.dispose();
    expect(meter.live).toBe(before);
  });

  it('are all freed with buffers, queries, views and targets of every kind', () => {
    const { r, meter } = metered();
    const program = compile(r, PASS_POSITION, 'uniform sampler2D map; void main() { color = texture(map, vec2(0)); }');
    const geometry = cover(r);
    const before = meter.live;
    const texture = r.createTexture({ width: 4, height: 4 });
    const depth = r.createTexture({ width: 4, height: 4, format: 'depth24stencil8' });
    const [map, query, buffer] = [
      texture.sampledWith({ wrap: 'clamp' }),
      r.createQuery(),
      r.createBuffer({ byteLength: 8 }),
    ];
    const targets = [1, 4].map((samples) =>
      r.createRenderTarget({ samples, color: [{ texture }, {}], depth: { texture: depth } }),
    );
    for (const target of targets) r.draw({ program, geometry, target, query, uniforms: { map } });
    r.blit({ from: { target: targets[0] }, to: { target: targets[0] }, buffers: ['color', 'depth', 'stencil'] });
    query.takeSamples();
    for (const handle of [texture, ...targets, depth, map, query, buffer]) handle.dispose();
    expect(meter.live).toBe(before);
  });

  it('are not left behind by a call that fails', () => {
    const { r, meter } = metered();
    const cube = r.createRenderTarget({ width: 2, height: 2, cube: true });
    const before = meter.live;
    expect(() => mesh(r, { position: COVER }, [0, 1, 9])).toThrow(/out of range/);
    meter.most = before + 1;
    expect(() => mesh(r, { position: COVER }, [0, 1, 2])).toThrow(/out of memory/);
    expect(() => cube.resize(8, 8)).toThrow(/out of memory/);
    expect([meter.live, cube.width]).toEqual([before, 2]);
  });

  it('keep the frame when there is no memory to resize it', () => {
    const { r, meter } = metered();
    r.clear({ color: [1, 0, 0, 1] });
    meter.most = meter.live;
    expect(() => r.resize(8, 8)).toThrow(/out of memory/);
    expect(r.width).toBe(4);
    expectPixels(r.readPixels(), () => RED);
  });

  it('do not pile up when one geometry is drawn in ever new ranges', () => {
    const { r, meter } = metered();
    const call = { program: flatProgram(r), geometry: mesh(r, { position: Array(3000).fill([9, 9]) }) };
    for (let first = 0; first < 300; first++) r.draw({ ...call, mode: 'triangle-strip', first });
    expect(meter.live).toBeLessThan(50);
  });

  it('are freed once a handle that was never disposed is collected', async () => {
    setFlagsFromString('--expose-gc');
    const collectGarbage = runInNewContext('gc');
    const { r, meter } = metered();
    const before = meter.live;
    for (let i = 0; i < 100; i++) r.createTexture({ width: 1, height: 1 });
    for (let tries = 0; tries < 50 && meter.live > before + 1; tries++) {
      collectGarbage();
      await setTimeout(10);
      cover(r).dispose();
    }
    expect(meter.live).toBeLessThanOrEqual(before + 1);
  });
});
