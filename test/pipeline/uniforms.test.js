import { runInNewContext } from 'node:vm';
import { expect, it } from 'vitest';
import { cover, describeBackends, flatProgram, painter, picture, pixel } from './support.js';

describeBackends('uniforms', (open) => {
  /** Returns a function from uniforms to the four bytes that `expression` makes of them. */
  async function evaluator(declarations, expression) {
    const paint = painter(await open(), `${declarations} void main() { color = vec4(${expression}) / 255.; }`);
    return (uniforms) => pixel(paint(uniforms));
  }

  it('take numbers, booleans and array-likes of any type', async () => {
    const run = await evaluator('uniform float f; uniform int i; uniform uint u; uniform bool b;', 'f, -i, u >> 24, b');
    expect(run({ f: 9, i: -8, u: 0xf0000000, b: true })).toEqual([9, 8, 240, 1]);
    expect(run({ f: [9], i: Float32Array.of(-8), u: Uint32Array.of(2 ** 31), b: 0.5 })).toEqual([9, 8, 128, 1]);
    expect(() => run({ i: 1.5 })).toThrow(/"i" must be a whole number/);
  });

  it('are zero when left out, whatever an earlier draw gave', async () => {
    const run = await evaluator('uniform vec2 a; uniform float b[2];', 'a, b[0], b[1]');
    expect(run({ a: [1, 2], b: [3, 4] })).toEqual([1, 2, 3, 4]);
    expect(run({ a: undefined, b: [5] })).toEqual([0, 0, 5, 0]);
    expect(run()).toEqual([0, 0, 0, 0]);
  });

  it('may be passed though they are not used', async () => {
    const run = await evaluator('uniform float a, spare; uniform sampler2D map, other;', 'a');
    expect(run({ a: 1, spare: 2, map: null })).toEqual([1, 1, 1, 1]);
  });

  it('are read during the call', async () => {
    const r = await open({ width: 2, height: 1 });
    const call = { program: flatProgram(r), geometry: cover(r), uniforms: { tint: Float32Array.of(1, 0, 0, 1) } };
    r.draw({ ...call, scissor: { x: 0, y: 0, width: 1, height: 1 } });
    call.uniforms.tint.set([0, 1]);
    r.draw(call);
    call.uniforms.tint.fill(0);
    expect(picture(r.readPixels())).toEqual(['RG']);
  });

  it('fill arrays flat, by element or by name, and matrices by column', async () => {
    const run = await evaluator('uniform mat2 m[2];', 'm[0][1], m[1][0]');
    const [first, second] = [Float32Array.of(1, 2, 3, 4), [5, 6, 7, 8]];
    expect(run({ m: [...first, ...second] })).toEqual([3, 4, 5, 6]);
    expect(run({ m: [first, second] })).toEqual([3, 4, 5, 6]);
    expect(run({ 'm[0]': first, 'm[1]': second })).toEqual([3, 4, 5, 6]);
    expect(() => run({ 'm[2]': first })).toThrow(/no uniform "m\[2\]"/);
    expect(() => run({ m: [first, second, second] })).toThrow(/mat2\[2\]/);
    expect(() => run({ m: [1, 2, 3, 4, 5] })).toThrow(/given 5 values/);
  });

  it('fill structs as nested values or by WebGL names', async () => {
    const run = await evaluator(
      'struct Light { vec2 at; int power[2]; }; uniform Light lights[2];',
      'lights[0].at, lights[1].power[1], lights[1].at.x',
    );
    expect(run({ lights: [{ at: [1, 2] }, { at: [4, 0], power: [0, 3] }] })).toEqual([1, 2, 3, 4]);
    expect(run({ 'lights[0].at': [1, 2], 'lights[1].power[1]': 3, 'lights[1]': { at: [4, 0] } })).toEqual([1, 2, 3, 4]);
    expect(() => run({ lights: [{ powr: [1] }] })).toThrow(/"lights\[0\]" has no member "powr".*"power"/);
  });

  it('fill arrays of samplers', async () => {
    const r = await open();
    const maps = [10, 20].map((red) => r.createTexture({ width: 1, height: 1, data: Uint8Array.of(red, 0, 0, 0) }));
    const paint = painter(
      r,
      'uniform sampler2D maps[2]; void main() { color = vec4(texture(maps[0], uv).r, texture(maps[1], uv).r, 0, 0); }',
    );
    expect(pixel(paint({ maps }))).toEqual([10, 20, 0, 0]);
    expect(pixel(paint({ 'maps[0]': maps[1], 'maps[1]': maps[0] }))).toEqual([20, 10, 0, 0]);
    expect(() => paint({ maps: [maps[0]] })).toThrow(/no texture for sampler2D "maps\[1\]"/);
  });

  it.each([
    ['', ''],
    ['block', 'block.'],
  ])('fill a block %s from std140 bytes or by member', async (instance, prefix) => {
    const run = await evaluator(
      `layout(std140) uniform Block { float a; vec3 b; float c[2]; layout(row_major) mat2 m; } ${instance};`,
      ['a', 'b.z', 'c[1]', 'm[0][1]'].map((member) => prefix + member).join(),
    );
    const floats = Float32Array.from({ length: 25 }, (_, i) => i).subarray(1);
    expect(run({ Block: floats })).toEqual([1, 7, 13, 21]);
    for (const buffer of [new ArrayBuffer(96), new SharedArrayBuffer(96), runInNewContext('new ArrayBuffer(96)')]) {
      new Float32Array(buffer).set(floats);
      expect(run({ Block: buffer })).toEqual([1, 7, 13, 21]);
    }
    expect(run({ Block: { a: 1, b: [0, 0, 2], c: [0, 3], m: [0, 4, 0, 0] } })).toEqual([1, 2, 3, 4]);
    expect(() => run({ Block: new ArrayBuffer(8) })).toThrow(/96 bytes, not 8/);
  });
});
