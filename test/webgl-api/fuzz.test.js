// Random calls, made from the signature tables. Arguments that a call has accepted are kept and varied, to get past its checks.

import { expect, test } from 'vitest';
import { FEATURES } from '../../src/webgl/calls/index.js';
import { GL } from '../../src/webgl/constants.js';
import { EXTENSIONS } from '../../src/webgl/extensions/index.js';
import { seeded } from '../webgl/scenery.js';
import { boundBuffer, coverViewport, openContext, useProgram } from './open-context.js';

const ROUNDS = Number(process.env.RASTRA_FUZZ_RUNS ?? 40);
const CALLS_PER_ROUND = 1500;
const ENUMS = Object.values(GL);
const SMALL = [0, 0, 0, 0, 1, 1, 2, 3, 4, 4, 8, 16];
const EXTREME = [-1, 255, 2 ** 31 - 1, 2 ** 31, -(2 ** 31), 2 ** 53, NaN, Infinity];
const NAMES = ['position', 'tint', 'map', 'shade', 'Block', 'tint[0]', 'gl_Position', '__proto__', '', '"'];
const ARRAYS = [Uint8Array, Uint16Array, Uint32Array, Int32Array, Float32Array];
const SHADERS = {
  1: [
    `attribute vec4 position; varying vec4 shade;
     void main() { shade = gl_Position = position; gl_PointSize = 3.0; }`,
    `precision highp float; uniform vec4 tint[2]; uniform sampler2D map; varying vec4 shade;
     void main() { gl_FragColor = tint[1] + texture2D(map, shade.xy); }`,
  ],
  2: [
    `#version 300 es
     in vec4 position; out vec4 shade; uniform Block { vec4 shift; };
     void main() { shade = gl_Position = position + shift; gl_PointSize = 3.0; }`,
    `#version 300 es
     precision highp float; uniform vec4 tint[2]; uniform sampler2D map; in vec4 shade; out vec4 color;
     void main() { color = tint[1] + texture(map, shade.xy); }`,
    ['shade'],
  ],
};

function callsOf(version) {
  const features = [...FEATURES, ...EXTENSIONS].filter((feature) => (feature.version ?? version) === version);
  const calls = features.flatMap(({ name: extension, calls = {} }) =>
    Object.keys(calls).map((signature) => {
      const [, name, list] = /(\w+)\((.*)\)/.exec(signature);
      return { extension, name, types: list ? list.split(', ').map((text) => text.split(' ')[0]) : [], accepted: [] };
    }),
  );
  return calls.filter(({ name, types }) => name !== 'loseContext' && !types.includes('TexImageSource'));
}

/** A context that is ready to draw, and the objects that it has made. */
function setUp(version, backend) {
  const opened = openContext({ version, backend, size: 8, attributes: { stencil: true } });
  const { gl } = opened;
  const program = useProgram(gl, ...SHADERS[version]);
  const objects = [program, ...gl.getAttachedShaders(program), coverViewport(gl)];
  objects.push(gl.getUniformLocation(program, 'tint'), gl.getUniformLocation(program, 'map'));
  objects.push(boundBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, Uint8Array.of(0, 1, 2, 0, 2, 0, 255, 1)));
  if (version === 2) {
    gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, boundBuffer(gl, gl.UNIFORM_BUFFER, 32));
    gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, boundBuffer(gl, gl.TRANSFORM_FEEDBACK_BUFFER, 256));
  }
  return { ...opened, objects };
}

function argumentMaker(random, objects) {
  const pick = (list) => list[Math.floor(random() * list.length)];
  const number = () => pick(random() < 0.9 ? SMALL : EXTREME);
  const list = (item) => Array.from({ length: pick([0, 1, 4, 4, 16, 256]) }, item);
  function make(type) {
    const base = type.replace('?', '');
    if (base !== type && random() < 0.15) return null;
    if (base.startsWith('WebGL')) return pick(objects.filter((object) => object[Symbol.toStringTag] === base));
    if (base === 'DOMString') return pick(NAMES);
    if (base === 'GLenum') return pick(random() < 0.8 ? ENUMS : SMALL);
    if (base === 'GLint' && random() < 0.1) return pick(ENUMS);
    if (base.startsWith('sequence')) return list(() => make(base.slice('sequence<'.length, -1))).slice(0, 4);
    if (base.endsWith('List')) return list(number);
    return base.includes('Buffer') ? pick(ARRAYS).from(list(number)) : number();
  }
  return { pick, make };
}

test.each([
  [1, 'wasm'],
  [2, 'wasm'],
  [2, 'js'],
])('random calls to WebGL %i on %s give nothing worse than GL errors', (version, backend) => {
  const random = seeded(`${process.env.RASTRA_SEED} ${version} ${backend}`);
  const calls = callsOf(version);
  const draws = calls.filter(({ name }) => /^draw(Arrays|Elements)/.test(name));
  for (let round = 0; round < ROUNDS; round++) {
    const { gl, handle, objects, warnings, nextTask } = setUp(version, backend);
    const { pick, make } = argumentMaker(random, objects);
    for (let step = 0; step < CALLS_PER_ROUND; step++) {
      const { extension, name, types, accepted } = pick(random() < 0.1 ? draws : calls);
      const known = pick(accepted);
      const keeps = (type) => known && !type.startsWith('WebGL') && random() < 0.8;
      const values = types.map((type, at) => (keeps(type) ? known[at] : make(type)));
      if (values.includes(undefined)) continue;
      const result = (extension ? gl.getExtension(extension) : gl)[name](...values);
      if (result?.[Symbol.toStringTag]?.startsWith('WebGL')) objects.push(result);
      if (gl.getError() === gl.NO_ERROR) accepted.push(values);
      if (random() < 0.01) nextTask();
    }
    expect(handle.readPicture().data).toHaveLength(4 * gl.drawingBufferWidth * gl.drawingBufferHeight);
    expect(gl.isContextLost(), warnings.at(-1)).toBe(false);
    handle.destroy();
  }
  expect(calls.filter(({ accepted }) => accepted.length > 0).length).toBeGreaterThan(0.6 * calls.length);
});
