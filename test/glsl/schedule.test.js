import { expect, test } from 'vitest';
import { schedule } from '../../src/glsl/emit/wasm/schedule.js';
import { Builder } from '../../src/glsl/ir/builder.js';

/** Chains of square roots, one after another. Each value is noted under its chain's number. */
function chains(count, length, between = () => {}) {
  const build = new Builder();
  const owners = new Map();
  for (let chain = 0; chain < count; chain++) {
    let value = build.value('uniform', 'float', [], chain);
    for (let i = 0; i < length; i++) {
      value = build.op('sqrt', value);
      owners.set(value, chain);
    }
    between(build, value);
  }
  const ordered = schedule(build.statements, 1, ({ op }) => op === 'uniform');
  expect(new Set(ordered)).toEqual(new Set(build.statements));
  return ordered.flatMap((statement) => owners.get(statement) ?? []);
}

test('independent chains take turns', () => {
  expect(chains(3, 3)).toEqual([0, 1, 2, 0, 1, 2, 0, 1, 2]);
});

test('no value passes a store', () => {
  const store = (build, value) => build.store(build.variable('float'), value);
  expect(chains(2, 3, store)).toEqual([0, 0, 0, 1, 1, 1]);
});

test('a value overtakes only so many others, however long they wait', () => {
  expect(chains(2, 1000).indexOf(1)).toBeGreaterThan(500);
});
