import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Builder } from '../../src/glsl/ir/builder.js';
import { fold } from '../../src/glsl/ir/fold.js';

const operation = (ops, ...operands) => fc.tuple(fc.constantFrom(...ops.split(' ')), ...operands);
const leaf = (type, ...constants) => fc.constantFrom([type, 'x'], [type, 'y'], ...constants.map((x) => [type, x]));
const shallow = (...choices) => fc.oneof({ maxDepth: 3 }, ...choices);

/** Expression trees, as `[op, ...operands]` and `[type, constant or input]`. */
const { float, int, bool } = fc.letrec((tie) => {
  const [f, i, b] = ['float', 'int', 'bool'].map(tie);
  return {
    float: shallow(
      leaf('float', 0, 1, -1, 0.5),
      operation('add sub mul min max', f, f),
      operation('neg abs floor ceil round trunc', f),
      operation('select', b, f, f),
    ),
    int: shallow(
      leaf('int', 0, 1, -1, 4, -(2 ** 31)),
      operation('iadd isub imul idiv irem udiv urem imin imax umin umax iand ior ixor shl ishr ushr', i, i),
    ),
    bool: shallow(
      leaf('bool', 0, 1),
      operation('eq ne lt le', f, f),
      operation('ieq ine ilt ile ult ule', i, i),
      operation('and or xor', b, b),
      operation('not', b),
      operation('select', b, b, b),
    ),
  };
});

test('simplifying never changes a value', () => {
  const small = fc.integer({ min: -9, max: 9 });
  const property = fc.property(fc.oneof(float, int, bool), small, small, (tree, x, y) => {
    const build = new Builder();
    const input = (type, word) => ({ float: [x, y][word] / 2, int: [x, y][word], bool: [x, y][word] & 1 })[type];
    const walk = ([head, ...rest], atLeaf, atOperation) =>
      Array.isArray(rest[0])
        ? atOperation(head, ...rest.map((child) => walk(child, atLeaf, atOperation)))
        : atLeaf(head, rest[0]);
    const word = (name) => ['x', 'y'].indexOf(name);
    const built = walk(
      tree,
      (type, name) =>
        build.value(
          word(name) < 0 ? 'constant' : 'uniform',
          type,
          [],
          word(name) < 0 ? name : word(name) + 2 * type.length,
        ),
      (...parts) => build.op(...parts),
    );
    const run = ({ op, type, args, immediate }) =>
      op === 'constant' ? immediate : op === 'uniform' ? input(type, immediate & 1) : fold(op, ...args.map(run));
    const wanted = walk(tree, (type, name) => (word(name) < 0 ? name : input(type, word(name))), fold);
    return run(built) === wanted;
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});

test('dividing by a round constant keeps whole quotients exact', () => {
  const build = new Builder();
  const x = build.value('uniform', 'float');
  for (let divisor = 2; divisor <= 1000; divisor++) {
    const { op, args } = build.op('div', x, build.float(divisor));
    const quotients = Array.from({ length: 64 }, (_, k) => fold(op, k * divisor, args[1].immediate));
    expect(
      quotients.every((quotient, k) => quotient === k),
      `${divisor}`,
    ).toBe(true);
  }
  expect(build.op('div', x, build.float(4)).op).toBe('mul');
});

test('a value is reused inside its scope and not outside it', () => {
  const build = new Builder();
  const [x, y] = [0, 1].map((word) => build.value('uniform', 'float', [], word));
  const sum = build.op('add', x, y);
  const [product] = build.nested(() => {
    expect(build.op('add', y, x)).toBe(sum);
    build.op('mul', x, y);
  });
  expect(build.op('mul', x, y)).not.toBe(product);
});

test('the constant factors of an exponent become one, unless that would leave the range of floats', () => {
  const build = new Builder();
  const x = build.value('uniform', 'float');
  const power = (divisor, factor) =>
    build.op('exp2', build.op('mul', build.op('div', build.op('neg', x), build.float(divisor)), build.float(factor)));
  const [base, factor] = power(7, 3).args[0].args;
  expect(base).toBe(x);
  expect(factor.immediate).toBeCloseTo(-3 / 7, 6);
  expect(power(1e-30, 1e30).args[0].args[1].immediate).toBe(Math.fround(1e30));
});
