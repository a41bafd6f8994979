import { expect, test } from 'vitest';
import { compileProgram } from '../../src/glsl/index.js';
import { lowerProgram } from '../../src/glsl/link/index.js';
import { ShaderError } from '../../src/index.js';
import { HEADER } from './support/run.js';

/** Each stage is its declarations, then `|` and the body of its `main` if it has one. */
function link(vertex, fragment) {
  const source = (text) => `${HEADER}${text.split('|')[0]}\nvoid main() { ${text.split('|')[1] ?? ''} }`;
  return lowerProgram({ vertex: source(vertex), fragment: source(fragment) });
}

test.each([
  ['uniform lowp float a;', 'uniform float a; | a;'],
  ['uniform lowp sampler2D a; | texture(a, vec2(0));', 'uniform highp sampler2D a; | texture(a, vec2(0));'],
  ['', 'float unused(highp sampler2DArrayShadow s) { return texture(s, vec4(textureSize(s, 0), 0)); }'],
  ['', 'uvec4 unused(highp usampler2D s) { return texelFetch(s, textureSize(s, 0), 0); }'],
])('"%s" links with "%s", as in browsers', (vertex, fragment) => {
  expect(() => link(vertex, fragment)).not.toThrow();
});

test('only the samplers that are read count towards the limit', () => {
  const reading = (count) => {
    const sum = Array.from({ length: count }, (_, index) => `texture(maps[${99 - index}], vec2(0))`).join(' + ');
    const fragment = `${HEADER}uniform sampler2D maps[100]; out vec4 color; void main() { color = ${sum}; }`;
    return compileProgram({ vertex: `${HEADER}void main() {}`, fragment });
  };
  expect(reading(48).interface.samplers.filter(({ used }) => used)).toHaveLength(48);
  expect(() => reading(49)).toThrow(/"maps\[99\]" the program passes the limit of 48 samplers/);
});

test("a block's size ends with its last member", () => {
  expect(link('uniform B { vec4 c; float k; };', '').blocks[0].byteLength).toBe(20);
});

test.each([
  ['out vec2 a;', 'in vec3 a; | a;', '"a" is vec2 in the vertex shader but vec3 in the fragment shader'],
  ['flat out float a;', 'in float a; | a;', '"a" is flat in the vertex shader but smooth'],
  ['', 'in float a; | a;', 'reads "a", which the vertex shader does not declare'],
  ['uniform lowp float a; | a;', 'uniform float a; | a;', '"a" is lowp in the vertex shader but highp'],
  ['uniform struct S { int x; } a;', 'uniform struct S { uint x; } a;', '"a.x" is int'],
  ['uniform B { int x; };', 'uniform B { int x, y; };', '"B" is { x } in the vertex shader but { x, y }'],
  ['uniform B { int x; };', 'uniform int x;', '"x" is in block "B" in the vertex shader but in no block'],
  ['uniform B { int x; } b[2];', 'uniform B { int x; } b[3];', '"B" is B[2]'],
  ['layout(location = 0) in mat2 a; layout(location = 1) in vec2 b;', '', '"b" and "a" both have location 1'],
  ['in mat4 a, b, c, d, e; | a + b + c + d + e;', '', 'limit of 64 components'],
  ['out vec4 a[33];', 'in vec4 a[33]; | a[0];', 'limit of 128 components'],
  ['uniform mat4 a[4000];', 'uniform mat4 b[4000];', 'limit of 65536 components'],
  ['', 'uniform sampler2D maps[1025];', 'limit of 1024 declared samplers'],
])('"%s" does not link with "%s"', (vertex, fragment, message) => {
  expect(() => link(vertex, fragment)).toThrow(ShaderError);
  expect(() => link(vertex, fragment)).toThrow(message);
});

test('uniforms that both stages declare share their words, and are named as in WebGL', () => {
  const lights = 'struct Light { vec3 color; sampler2D map; float weights[2]; }; uniform Light lights[2];';
  const { uniforms, samplers, uniformWords } = link(lights, `uniform bool on; ${lights}`);
  expect(uniforms.map(({ name, firstWord }) => `${name} ${firstWord}`)).toEqual([
    'lights[0].color 0',
    'lights[0].weights 3',
    'lights[1].color 5',
    'lights[1].weights 8',
    'on 10',
  ]);
  expect(samplers.map(({ name }) => name)).toEqual(['lights[0].map', 'lights[1].map']);
  expect(uniformWords).toBe(11);
});

test('a block has the offsets of the std140 example in ARB_uniform_buffer_object', () => {
  const declarations = `
    struct F { int d; bvec2 e; };
    struct O { uvec3 j; vec2 k; float l[2]; vec2 m; mat3 n[2]; };
    layout(std140) uniform Example { float a; vec2 b; vec3 c; F f; float g; float h[2]; mat2x3 i; O o[2]; };`;
  const [{ members, byteLength }] = link(declarations, '').blocks;
  const offsets = [0, 8, 16, 32, 40, 48, 64, 96, 128, 144, 160, 192, 208, 304, 320, 336, 368, 384];
  expect(members.map(({ offset }) => offset)).toEqual(offsets);
  expect(byteLength).toBe(480);
});

test('a row-major matrix takes a vec4 for each row', () => {
  const [{ members }] = link('uniform B { layout(row_major) mat2x3 m[2]; float after; } b;', '').blocks;
  expect(members[0]).toMatchObject({ name: 'm', rowMajor: true, arrayStride: 48, matrixStride: 16 });
  expect(members[1].offset).toBe(96);
});
