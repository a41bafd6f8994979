// Moves the test of each of the compiled kernel's loops to the loop's end, which makes the kernel a tenth faster.
//
// V8 computes a value just before its first use, even if the source did so before the loop. It lifts the value out again
// only from code that runs before every exit of the loop, which the body of a `for` does not.
import binaryen from 'assemblyscript/binaryen';

const FEATURES = [
  'SIMD128',
  'Atomics',
  'BulkMemory',
  'BulkMemoryOpt',
  'MutableGlobals',
  'NontrappingFPToInt',
  'SignExt',
];

const RENUMBER_LOCALS = ['ssa-nomerge', 'simplify-locals-nostructure', 'vacuum', 'coalesce-locals'];

/** The text format as nested arrays. */
function parse(text) {
  const open = [[]];
  for (const [token] of text.replace(/^\s*;;.*$/gm, '').matchAll(/[()]|\$?"(?:[^"\\]|\\.)*"|[^\s()]+/g)) {
    if (token === '(') open.push([]);
    else if (token === ')') open.at(-2).push(open.pop());
    else open.at(-1).push(token);
  }
  return open[0][0];
}

const print = (node) => (Array.isArray(node) ? `(${node.map(print).join(' ')})` : node);

/** `loop { if (test) { body } }` becomes `if (test) { do { body } while (test) }`, here and below. */
function rotate(node) {
  if (!Array.isArray(node)) return node;
  const rotated = node.map(rotate);
  const [op, label, only] = rotated;
  if (op !== 'loop' || rotated.length !== 3 || only[0] !== 'if' || only.length !== 3) return rotated;
  const [, test, [, ...body]] = only;
  const once = ['block', label, ...body, ['br', '$leave']];
  return ['if', test, ['then', ['block', '$leave', ['loop', '$again', once, ['br_if', '$again', test]]]]];
}

/** From a module's bytes to new bytes. */
export function rotateLoops(bytes, { keepNames }) {
  const module = binaryen.parseText(print(rotate(parse(binaryen.readBinary(bytes).emitText()))));
  module.setFeatures(FEATURES.reduce((all, name) => all | binaryen.Features[name], 0));
  if (!module.validate()) throw new Error('the kernel is invalid once its loops are rotated');
  // Side by side, and with their locals numbered alike, the variants of a function compress to little more than one.
  module.runPasses([...RENUMBER_LOCALS, 'reorder-functions-by-name']);
  binaryen.setDebugInfo(keepNames);
  return module.emitBinary();
}
