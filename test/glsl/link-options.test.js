import { describe, expect, test } from 'vitest';
import { VERTEX_OUTPUT } from '../../src/core/js-shader.js';
import { checkShader, compileProgram, EXTENSIONS, linkShaders, PIPELINE_RULES } from '../../src/glsl/index.js';
import { PORTABILITY } from '../../src/glsl/portability.js';
import { interpret } from './support/interpret.js';
import { compilePair } from './support/wasm-shader.js';

const NOTHING = 'void main() {}';

describe('attribute locations', () => {
  const VERTEX = `layout(location = 1) in vec4 a; in mat2 b; in vec4 c, constructor, unread;
    void main() { gl_Position = a + vec4(b) + c + constructor + 0.0 * unread; }`;
  const link = (attributeLocations) => compilePair(VERTEX, NOTHING, { attributeLocations });
  const locations = (attributes) => Object.fromEntries(attributes.map(({ name, location }) => [name, location]));

  test('come from the layout, then from the options, and then are the lowest free', () => {
    const program = link({ a: 9, c: 63, missing: 0 });
    expect(locations(program.interface.attributes)).toEqual({ a: 1, b: 2, c: 63, constructor: 0 });
    expect(locations(program.reflection.attributes)).toEqual({ a: 1, b: 2, c: 63, constructor: 0, unread: 4 });
  });

  test('cannot be shared, or pass the limit', () => {
    expect(() => link({ b: 0 })).toThrow('"b" and "a" both have location 1');
    expect(() => link({ b: 63 })).toThrow('"b" needs location 64, past the limit of 64');
  });

  test('can be shared with an inactive attribute in GLSL ES 1.00', () => {
    const sources = { vertex: 'attribute vec4 a, b; void main() { gl_Position = a; }', fragment: NOTHING };
    expect(locations(compileProgram(sources, { attributeLocations: { a: 3, b: 3 } }).reflection.attributes)).toEqual({
      a: 3,
    });
  });
});

describe('transform feedback', () => {
  const VERTEX = `struct S { float x; }; out S s; out vec2 seen; flat out int whole; out float list[3], never;
    void main() { gl_Position = vec4(1, 2, 3, 4); seen = vec2(5, 6); whole = -7; list = float[](8., 9., 10.); }`;
  const FRAGMENT = 'in vec2 seen; out vec4 color; void main() { color = seen.yyyy; }';
  const link = (varyings, separate = false) => compilePair(VERTEX, FRAGMENT, { feedback: { varyings, separate } });
  function buffersOf(program) {
    const words = [];
    for (const [output, value] of Object.entries(interpret(program.vertex))) {
      const [, name, index] = /(\D+)(\d+)/.exec(output);
      words[VERTEX_OUTPUT[name] + Number(index)] = value;
    }
    return program.interface.feedback.map((buffer) => buffer.map((word) => words[word]));
  }

  test('captures outputs that the fragment shader does not read, in flat slots', () => {
    const program = link(['list[2]', 'seen', 'gl_PointSize', 'whole', 'never', 'gl_Position', 'list[0]']);
    expect(buffersOf(program)).toEqual([[10, 5, 6, 1, -7, 0, 1, 2, 3, 4, 8]]);
    expect(program.interface.varyings).toMatchObject({ smooth: 1, flat: 5 });
  });

  test('can give each its own buffer', () => {
    const program = link(['list', 'whole'], true);
    expect(buffersOf(program)).toEqual([[8, 9, 10], [-7]]);
    expect(program.reflection.captured[0]).toEqual({ name: 'list', type: 'float', elements: 3 });
    expect(link([]).interface).toMatchObject({ captured: [], feedback: [] });
  });

  test.each([
    [['missing'], 'no such output'],
    [['list[3]'], 'no such element'],
    [['seen[0]'], 'no such element'],
    [['s'], 'it is a struct'],
    [['list', 'list[1]'], 'captured twice'],
    [['list', 'seen', 'whole', 'never', 'gl_Position'], 'limit of 4 buffers'],
  ])('refuses %j', (varyings, reason) => {
    expect(() => link(varyings, true)).toThrow(reason);
  });
});

describe('checked shaders', () => {
  const webgl = (limits) => ({
    webgl: 1,
    portability: PORTABILITY,
    highestVersion: 100,
    extensions: EXTENSIONS,
    limits: { ...PIPELINE_RULES.limits, ...limits },
  });
  const link = (vertex, fragment, rules) =>
    linkShaders(checkShader('vertex', vertex, rules), checkShader('fragment', fragment, rules));

  test('link again as if for the first time', () => {
    const vertex = 'attribute vec4 a; uniform vec4 u; varying vec4 v, w; void main() { v = a; w = u; }';
    const checked = checkShader('vertex', vertex);
    for (const name of 'vwv') {
      const fragment = `varying lowp vec4 ${name}; void main() { gl_FragColor = ${name}; }`;
      expect(linkShaders(checked, checkShader('fragment', fragment))).toEqual(compileProgram({ vertex, fragment }));
    }
  });

  test('must have one version', () => {
    expect(() => link(NOTHING, `#version 300 es\n${NOTHING}`)).toThrow(
      /vertex shader.*1\.00 in the vertex shader but 3\.00/,
    );
  });

  test.each([
    ['vec4 a; vec3 b[3]; float c[3]', true],
    ['vec4 a; vec3 b[3]; float c[4]', false],
    ['mat2 a; vec2 b[2]; vec2 c[2]', true],
    ['mat2 a; mat2 b; float c', false],
    ['vec2 a[3]; vec2 b[3]; vec2 c[2]', false],
    ['vec2 a[3]; float b[4]; float c[4]', true],
  ])('pack %s into four vectors: %s', (list, fits) => {
    const declarations = list.split('; ').map((declaration) => `uniform ${declaration};`);
    const attempt = () =>
      link(`${declarations.join('')} void main() { a; b; c; }`, NOTHING, webgl({ vertexUniformVectors: 4 }));
    if (fits) expect(attempt).not.toThrow();
    else expect(attempt).toThrow('do not fit the limit of 4 vectors');
  });

  test('get gl_DrawID from a word of its own', () => {
    const vertex =
      '#extension GL_ANGLE_multi_draw : require\nuniform vec2 u; void main() { gl_Position = vec4(u, gl_DrawID, 1); }';
    const program = link(vertex, NOTHING, webgl());
    const read = ({ immediate }) => (immediate === program.interface.drawIdWord ? 7 : 0);
    expect(Object.values(interpret(program.vertex, read))).toEqual([0, 0, 7, 1]);
    expect(program.interface.uniforms.map(({ name }) => name)).toEqual(['u']);
    expect(() => link(vertex, NOTHING)).toThrow('GL_ANGLE_multi_draw is not supported');
  });

  test('give gl_FragColor to every output only with EXT_draw_buffers', () => {
    const outputs = (directive) =>
      link(NOTHING, `${directive}\nvoid main() { gl_FragColor = vec4(1); }`).interface.outputs;
    expect(outputs('')).toEqual([{ name: 'gl_FragColor', base: 'float' }]);
    expect(outputs('#extension GL_EXT_draw_buffers : enable')).toHaveLength(8);
  });
});
