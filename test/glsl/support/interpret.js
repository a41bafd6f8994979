// The IR's meaning, one fragment at a time: the oracle for the passes and the WebAssembly emitter.

import { fold, isArithmetic } from '../../../src/glsl/ir/fold.js';

const DISCARDED = Symbol('discarded');

/** `read(value, operands)` gives inputs and texture results. Gives the outputs by name and index, or null if discarded. */
export function interpret(code, read) {
  const values = new Map();
  const variables = code.variables.map(() => 0);
  const arrays = code.arrays.map(({ length, constants }) => constants ?? Array(length).fill(0));
  const outputs = {};

  function get(value) {
    if (value.op === 'constant') return value.immediate;
    if (!values.has(value)) throw new Error(`${value.op} is used outside its scope`);
    return values.get(value);
  }

  function evaluate(value) {
    const operands = value.args.map(get);
    if (isArithmetic(value.op)) return fold(value.op, ...operands);
    if (value.op === 'load') return variables[value.immediate];
    if (value.op === 'loadAt') return arrays[value.immediate][operands[0]];
    return value.op === 'channel' ? operands[0][value.immediate] : read(value, operands);
  }

  /** Gives the label that it exits to, if any. */
  function step(statement) {
    const { kind, label, body } = statement;
    if (kind === 'value') values.set(statement, evaluate(statement));
    if (kind === 'store') variables[statement.variable] = get(statement.value);
    if (kind === 'storeAt') arrays[statement.array][get(statement.index)] = get(statement.value);
    if (kind === 'output') outputs[statement.name + statement.index] = get(statement.value);
    if (kind === 'if') return run(get(statement.condition) ? statement.whenTrue : statement.whenFalse);
    if (kind === 'exit') return label;
    if (kind === 'discard') return DISCARDED;
    if (!body) return undefined;
    let exit;
    do exit = run(body);
    while (kind === 'loop' && exit === undefined);
    return exit === label ? undefined : exit;
  }

  function run(list) {
    let exit;
    for (let i = 0; i < list.length && exit === undefined; i++) exit = step(list[i]);
    for (const statement of list) values.delete(statement);
    return exit;
  }

  return run(code.body) === DISCARDED ? null : outputs;
}
