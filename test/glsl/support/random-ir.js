// Random fragment stages, straight in the IR, so that they have shapes that no front end would think of.

import { Builder } from '../../../src/glsl/ir/builder.js';

export const UNIFORM_WORDS = 4;
export const VARYINGS = 3;
const SAMPLERS = [
  { kind: '2d', shadow: false },
  { kind: '2d', shadow: false },
  { kind: '2d', shadow: true },
  { kind: 'cube', shadow: false },
];

/** A lowered program on ints. Its varyings are flat, and its result is the bits of the fragment's depth. */
export function randomIr(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  const below = (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return (state >>> 12) % count;
  };
  const oneOf = (...choices) => choices[below(choices.length)];
  const build = new Builder();
  const op = (name, ...args) => build.op(name, ...args.map((arg) => (arg.kind ? arg : build.int(arg))));
  const variables = Array.from({ length: 2 + below(6) }, () => build.variable('int'));
  build.arrays.push({ type: 'int', length: 4 }, { type: 'int', length: 4, constants: [7, -3, 11, 2] });
  // Each program leans its own way, or all would be divergent throughout.
  const [uniformShare, samples, discards, indexes] = [below(10), below(2), below(3) === 0, below(3) === 0];
  let labels = 0;

  const uniform = () => build.value('uniform', 'int', [], below(UNIFORM_WORDS));
  const small = (scope) => op('intToFloat', op('iand', leaf(scope), 7));

  function leaf(scope) {
    if (below(10) < uniformShare) return oneOf(uniform, () => oneOf(...scope.counters, uniform()))();
    return oneOf(
      () => build.value('varying', 'int', [], below(VARYINGS)),
      () => build.load(oneOf(...variables)),
      () => build.load(oneOf(...variables)),
      () => oneOf(...scope.values, build.int(below(9))),
    )();
  }

  function sample(scope) {
    const sampler = below(SAMPLERS.length);
    const face = sampler === 3 ? op('iand', leaf(scope), 3) : build.int(0);
    const step = op('intToFloat', op('iand', build.value('varying', 'int', [], 0), 3));
    const steps = [step, step, step, step, build.float(below(4) === 0)];
    const [dudx, dvdx, dudy, dvdy, bias] = steps;
    const zero = build.float(0);
    const level = below(3)
      ? build.value('textureLevel', 'float', [dudx, dvdx, zero, dudy, dvdy, zero, bias], sampler)
      : build.float(1);
    const place = () => [small(scope), small(scope), face, SAMPLERS[sampler].shadow ? small(scope) : zero];
    const channel = (texel) => build.value('channel', 'float', [texel], below(4));
    const result = oneOf(
      () => channel(build.value('sampleLevel', 'texel', [...place(), level], sampler)),
      () => channel(build.value('sampleGradients', 'texel', [...place(), ...steps], sampler)),
      () => channel(build.value('fetchTexel', 'texel', [op('iand', leaf(scope), 7), face, face, face], sampler)),
    )();
    return op('floatToInt', result);
  }

  function integer(scope, depth = 2) {
    if (depth === 0) return leaf(scope);
    const inner = () => integer(scope, below(depth));
    const index = () => op('iand', inner(), 3);
    const value = oneOf(
      () => op(oneOf('iadd', 'isub', 'ixor', 'imul', 'imin'), inner(), inner()),
      () => op(oneOf('iadd', 'idiv', 'urem', 'shl', 'ishr'), inner(), inner()),
      () => op('select', condition(scope), inner(), inner()),
      () => (indexes ? build.value(oneOf('loadAt', 'loadAt', 'uniformAt'), 'int', [index()], 0) : inner()),
      () => (indexes ? build.value('loadAt', 'int', [index()], 1) : inner()),
      () => (samples ? sample(scope) : inner()),
    )();
    scope.values.push(value);
    return value;
  }

  const condition = (scope) => op(oneOf('ilt', 'ieq', 'ine'), op('iand', leaf(scope), 3), 1 + below(2));
  const exitIf = (test, label) => build.branch(test, () => build.append({ kind: 'exit', label }));

  function loop(scope, depth) {
    const [label, counter] = [labels++, build.variable('int')];
    const bound = oneOf(build.int(3), build.int(3), op('iand', uniform(), 3), op('iand', leaf(scope), 3));
    build.store(counter, build.int(0));
    const body = build.nested(() => {
      const count = build.load(counter);
      exitIf(op('ile', bound, count), label);
      build.store(counter, op('iadd', count, 1));
      list({ ...scope, labels: [...scope.labels, label], counters: [...scope.counters, count] }, depth, false);
    });
    build.append({ kind: 'loop', label, line: 1, body });
    if (below(3) === 0) scope.values.push(build.load(counter));
  }

  function block(scope, depth) {
    const label = labels++;
    const body = build.nested(() => list({ ...scope, labels: [...scope.labels, label] }, depth));
    build.append({ kind: 'block', label, body });
  }

  function branch(scope, depth) {
    const side = () => list(scope, depth);
    const test = condition(scope);
    build.append({
      kind: 'if',
      condition: test,
      whenTrue: build.nested(side),
      whenFalse: below(2) ? build.nested(side) : [],
    });
  }

  function statement(scope, depth) {
    const kind = below(depth > 0 ? 10 : 5);
    if (kind === 0 && indexes) {
      build.append({ kind: 'storeAt', array: 0, index: op('iand', leaf(scope), 3), value: integer(scope) });
    } else if (kind === 1 && discards && below(3) === 0) {
      build.branch(op('and', condition(scope), condition(scope)), () => build.append({ kind: 'discard' }));
    } else if (kind < 5) {
      build.store(oneOf(...variables), integer(scope));
    } else {
      oneOf(branch, branch, branch, loop, block)(scope, depth - 1);
    }
  }

  function list(outer, depth, mayExit = true) {
    const scope = { ...outer, values: [...outer.values] };
    for (let left = 1 + below(3); left > 0; left--) statement(scope, depth);
    if (mayExit && scope.labels.length > 0 && below(3) === 0)
      build.append({ kind: 'exit', label: oneOf(...scope.labels) });
  }

  const scope = { values: [], labels: [], counters: [] };
  for (let left = 2 + below(6); left > 0; left--) statement(scope, 4);
  const observed = [
    ...variables.filter(() => below(3)).map((variable) => build.load(variable)),
    ...scope.values.slice(-2),
  ];
  const hash = observed.reduce((sum, value) => op('iadd', op('imul', sum, 31), value), build.int(1));
  // Without its top exponent bit it is never NaN.
  build.append({ kind: 'output', name: 'depth', index: 0, value: op('bitsToFloat', op('iand', hash, 0x3fffffff)) });

  return {
    vertex: new Builder().finish('vertex'),
    fragment: build.finish('fragment'),
    varyings: Array.from({ length: VARYINGS }, (_, slot) => ({ name: `v${slot}`, interpolation: 'flat' })),
    attributes: [],
    attributeSlots: 0,
    uniforms: [],
    uniformWords: UNIFORM_WORDS,
    blocks: [],
    samplers: SAMPLERS.map((sampler, i) => ({ name: `map${i}`, ...sampler, used: true })),
    feedback: [],
  };
}
