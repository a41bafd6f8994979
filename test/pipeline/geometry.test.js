import { expect, it } from 'vitest';
import {
  COVER,
  compile,
  cover,
  describeBackends,
  expectPixels,
  flatProgram,
  mesh,
  picture,
  pixel,
  RED,
  toClip,
} from './support.js';

const position = { data: Float32Array.from(COVER.flat()), size: 2 };
const red = { tint: [1, 0, 0, 1] };
const thrice = (values) => [...values, ...values, ...values];

/** Draws the attribute `value` of a GLSL type, as the bytes that `expression` makes of it. */
function reader(r, type, expression = 'vec4(value)') {
  const program = compile(
    r,
    `in vec4 position; in ${type} value; flat out vec4 v; void main() { gl_Position = position; v = ${expression}; }`,
    'flat in vec4 v; void main() { color = v / 255.; }',
  );
  return (geometry) => {
    r.draw({ program, geometry, depthTest: false });
    return pixel(r.readPixels());
  };
}

describeBackends('attributes', (open) => {
  const withValue = (r, value) => r.createGeometry({ attributes: { position, value } });
  const ARRAYS = [Float32Array, Float64Array, Int8Array, Uint8Array, Int16Array, Uint16Array, Int32Array, Uint32Array];

  it.each([...ARRAYS, Array])('feed float, int and uint inputs from a %o, before and after an update', async (Type) => {
    const r = await open();
    const readers = ['vec4', 'ivec4', 'uvec4'].map((type) => reader(r, type));
    const geometry = withValue(r, { data: Type.from(thrice([7, 100, 3])), size: 3 });
    for (const read of readers) expect(read(geometry)).toEqual([7, 100, 3, 1]);
    geometry.updateAttribute('value', Type.of(4, 5, 6), 2);
    for (const read of readers) expect(read(geometry)).toEqual([4, 5, 6, 1]);
  });

  it('keep the sign and all 32 bits of integers', async () => {
    const r = await open();
    const signed = withValue(r, { data: Int8Array.from(thrice([-5, -128])), size: 2 });
    expect(reader(r, 'ivec4', 'vec4(abs(value))')(signed)).toEqual([5, 128, 0, 1]);
    const wide = withValue(r, { data: Uint32Array.from(thrice([0xfedcba99])), size: 1 });
    const read = reader(r, 'uint', 'vec4(uvec4(value) >> uvec4(24, 16, 8, 0) & 255u)');
    expect(read(wide)).toEqual([0xfe, 0xdc, 0xba, 0x99]);
  });

  it.each([Array, Float64Array])(
    'keep all 32 bits of the integers in a %o, at creation or in an update',
    async (Type) => {
      const r = await open();
      const data = Type.from(thrice([0xfedcba99, -0x01020305]));
      const updated = withValue(r, { data: Type.from(thrice([0, 0])), size: 2 });
      updated.updateAttribute('value', data);
      for (const geometry of [withValue(r, { data, size: 2 }), updated]) {
        const unsigned = reader(r, 'uvec2', 'vec4(value.xxxx >> uvec4(24, 16, 8, 0) & 255u)');
        expect(unsigned(geometry)).toEqual([0xfe, 0xdc, 0xba, 0x99]);
        expect(reader(r, 'ivec2', 'vec4(-value.yyyy >> ivec4(24, 16, 8, 0) & 255)')(geometry)).toEqual([1, 2, 3, 5]);
      }
    },
  );

  it('are normalised as in GL', async () => {
    const r = await open();
    const read = reader(r, 'vec4', 'value * 100. + 100.');
    const normalized = (data) => read(withValue(r, { data, size: 3, normalized: true }));
    expect(normalized(Int8Array.from(thrice([-128, -127, 127])))).toEqual([0, 0, 200, 200]);
    expect(normalized(Uint16Array.from(thrice([0, 13107, 65535])))).toEqual([100, 120, 200, 200]);
  });

  it('may be interleaved, longer than the input, or not read at all, and are copied', async () => {
    const r = await open();
    const data = Float32Array.from(COVER.flatMap((corner) => [...corner, 10, 20, 30]));
    const attributes = {
      position: { data, size: 2, stride: 5 },
      value: { data, size: 3, stride: 5, offset: 2 },
      spare: position,
    };
    const geometry = r.createGeometry({ attributes });
    data.fill(0);
    expect(reader(r, 'vec2', 'value.xyxy')(geometry)).toEqual([10, 20, 10, 20]);
  });

  it('fill a matrix column by column', async () => {
    const r = await open();
    const geometry = withValue(r, { data: thrice([1, 2, 3, 4, 5, 6]), size: 6 });
    expect(reader(r, 'mat2x3', 'vec4(value[1], value[0].y)')(geometry)).toEqual([4, 5, 6, 2]);
  });

  it('move on by instance with a divisor', async () => {
    const r = await open({ width: 5, height: 1 });
    const program = compile(
      r,
      `in vec2 position; in vec4 tint; out vec4 v;
      void main() { gl_Position = vec4(position.x + .4 * float(gl_InstanceID), position.y, 0, 1); v = tint; }`,
      'in vec4 v; void main() { color = v; }',
    );
    const tint = { data: [1, 0, 0, 0, 1, 0], size: 3, divisor: 2 };
    const geometry = r.createGeometry({ attributes: { position, tint } });
    r.draw({ program, geometry, depthTest: false });
    expect(picture(r.readPixels())).toEqual(['RRGGG']);
    r.draw({ program, geometry, depthTest: false, instances: 2 });
    expect(picture(r.readPixels())).toEqual(['RRRRR']);
    expect(() => r.draw({ program, geometry, instances: 5 })).toThrow(/values for only 4/);
  });

  it('are not needed by a program that reads none', async () => {
    const r = await open();
    const program = compile(
      r,
      'void main() { gl_Position = vec4(gl_VertexID == 4 ? 3 : -1, gl_VertexID == 5 ? 3 : -1, 0, 1); }',
      'void main() { color = vec4(1, 0, 0, 1); }',
    );
    expect(() => r.draw({ program })).toThrow(/count/);
    r.draw({ program, first: 3, count: 3 });
    expectPixels(r.readPixels(), () => RED);
  });

  it('may change or be disposed after a draw without changing it', async () => {
    const r = await open();
    const [program, geometry] = [flatProgram(r), cover(r)];
    r.draw({ program, geometry, uniforms: red });
    geometry.updateAttribute('position', new Float32Array(9));
    geometry.dispose();
    program.dispose();
    cover(r, 9);
    expectPixels(r.readPixels(), () => RED);
  });
});

describeBackends('elements', (open) => {
  it('take index 65535 as a vertex', async () => {
    const r = await open();
    const data = new Float32Array(2 * 65536);
    data.set(COVER.flat(), 2 * 65533);
    const indices = Uint16Array.of(65533, 65534, 65535);
    const geometry = r.createGeometry({ attributes: { position: { data, size: 2 } }, indices });
    r.draw({ program: flatProgram(r), geometry, uniforms: red, mode: 'triangle-strip' });
    expectPixels(r.readPixels(), () => RED);
  });

  it('draw nothing when there is no whole primitive', async () => {
    const r = await open();
    const program = flatProgram(r);
    const empty = r.createGeometry({ attributes: { position: { data: [], size: 3 } }, indices: [] });
    r.draw({ program, geometry: empty, uniforms: red });
    r.draw({ program, geometry: cover(r), uniforms: red, count: 2 });
    r.draw({ program, geometry: cover(r), uniforms: red, instances: 0 });
    expectPixels(r.readPixels(), () => [0, 0, 0, 0]);
  });

  const STAR = Array.from({ length: 8 }, (_, i) => [Math.cos(i * 2.4) * 0.9, Math.sin(i * 2.4) * 0.9]);

  // Elements 1 to 5, as the GL specification joins them.
  it.each([
    ['triangles', 'triangles', [1, 2, 3]],
    ['triangle-strip', 'triangles', [1, 2, 3, 3, 2, 4, 3, 4, 5]],
    ['triangle-fan', 'triangles', [1, 2, 3, 1, 3, 4, 1, 4, 5]],
    ['lines', 'lines', [1, 2, 3, 4]],
    ['line-strip', 'lines', [1, 2, 2, 3, 3, 4, 4, 5]],
    ['line-loop', 'lines', [1, 2, 2, 3, 3, 4, 4, 5, 5, 1]],
    ['points', 'points', [1, 2, 3, 4, 5]],
  ])('join a range as %s', async (mode, listMode, elements) => {
    const r = await open({ width: 31, height: 31 });
    const program = compile(
      r,
      'in vec4 position; flat out int id; void main() { gl_Position = position; id = gl_VertexID; }',
      'flat in int id; void main() { color = vec4(float(id + 1) / 16., gl_FrontFacing, 0, 1); }',
    );
    const render = (geometry, options) => {
      r.clear();
      r.draw({ program, geometry, cull: 'none', depthTest: false, ...options });
      return r.readPixels().data;
    };
    const listed = (indices) => render(mesh(r, { position: STAR }, indices), { mode: listMode });
    const range = { mode, first: 1, count: 5 };
    expect(listed(elements).some((value, i) => i % 4 === 0 && value > 0)).toBe(true);
    expect(render(mesh(r, { position: STAR }), range)).toEqual(listed(elements));

    const geometry = mesh(r, { position: STAR }, [0, 1, 2, 3, 4, 5, 6]);
    render(geometry, { ...range, count: 4 });
    expect(render(geometry, range)).toEqual(listed(elements));
    geometry.updateIndices([6, 5, 4, 3, 2], 1);
    expect(render(geometry, range)).toEqual(listed(elements.map((element) => 7 - element)));
  });

  it('unroll a strip longer than a chunk, however many ranges came before', async () => {
    const r = await open({ width: 50, height: 1 });
    const count = 30_000;
    const position = Array.from({ length: count }, (_, i) => [(4 * (i >> 1)) / (count - 2) - 1, i & 1 ? -1 : 1]);
    const geometry = mesh(r, { position }, Uint16Array.from(position.keys()));
    const call = { program: flatProgram(r), geometry, uniforms: red, mode: 'triangle-strip' };
    for (let first = 20; first >= 0; first -= 2) {
      r.clear();
      r.draw({ ...call, first });
    }
    expectPixels(r.readPixels(), () => RED);
  });

  it('draw a wireframe alone or over the surface', async () => {
    const r = await open({ width: 16, height: 16 });
    const program = compile(
      r,
      'in vec4 position; uniform vec4 tint; uniform float w; void main() { gl_Position = position * vec4(w, 1, 1, 1); }',
      'uniform vec4 tint; void main() { color = tint; }',
    );
    const corners = [toClip(r, [1.5, 1.5], -0.9), toClip(r, [1.5, 14.5], 0.9), toClip(r, [14.5, 14.5])];
    const row = (options, depth) => {
      r.clear({ depth });
      r.draw({ program, geometry: mesh(r, { position: corners }), uniforms: { ...red, w: 1 }, ...options });
      return picture(r.readPixels())[8];
    };
    expect(row({ wireframe: true })).toBe('.R......R.......');
    const overlay = { wireframe: 'overlay', wireframeColor: [0, 1, 0, 1] };
    expect(row(overlay)).toBe('.GRRRRRRG.......');
    expect(row({ ...overlay, depthTest: 'greater' }, 0)).toBe('.GRRRRRRG.......');
  });
});
