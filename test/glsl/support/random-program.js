// Random integer programs, each written twice: in GLSL, and in JavaScript, whose engine is then the oracle for control
// flow, evaluation order and indexing.

const LONG = 11;
const GLSL_PRELUDE = `uniform int u; int g, h; ivec4 v; int long_[${LONG}];`;
const JS_PRELUDE = `let g = 0, h = 0; const v = [0, 0, 0, 0], long_ = Array(${LONG}).fill(0);
  const at = (index, length) => Math.max(0, Math.min(index, length - 1));`;

/** Gives `{ glsl, run(lane, u) }`; the GLSL defines `uint result(int lane)`. */
export function randomProgram(seed) {
  let state = seed;
  const below = (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return (state >>> 12) % count;
  };
  const oneOf = (...choices) => choices[below(choices.length)];
  let names = 0;

  // A piece of code is a pair of texts, [GLSL, JavaScript].
  const both = (strings, ...parts) =>
    [0, 1].map((side) => String.raw(strings, ...parts.map((part) => (Array.isArray(part) ? part[side] : part))));
  const sequence = (count, make) => Array.from({ length: count }, make).reduce((a, b) => both`${a} ${b}`, both``);
  const INT = ['int', 'let'];
  const wrapped = (code) => both`(${code}${['', ' | 0']})`;

  function element(scope) {
    const [name, length] = oneOf(['v', 4], ['long_', LONG]);
    const index = oneOf(...scope.readable);
    return [`${name}[${index}]`, `${name}[at(${index}, ${length})]`];
  }

  function integer(scope, depth) {
    const inner = () => integer(scope, depth - 1);
    if (depth === 0) return oneOf(`${below(9)}`, oneOf(...scope.readable), oneOf(...scope.readable), element(scope));
    return oneOf(
      () => wrapped(both`(${inner()} ${oneOf('+', '-', '^', '&')} ${inner()})`),
      () => both`(${inner()} & 7)`,
      () => both`(${condition(scope, depth - 1)} ? ${inner()} : ${inner()})`,
      () => both`(${oneOf(...scope.writable)} = ${inner()})`,
      () => both`(${oneOf(...scope.writable)}++)`,
      () => (scope.callable > 0 ? both`f${below(scope.callable)}(${inner()}, ${inner()})` : inner()),
      () => integer(scope, 0),
    )();
  }

  function condition(scope, depth) {
    if (depth > 0 && below(2))
      return both`(${condition(scope, depth - 1)} ${oneOf('&&', '||')} ${condition(scope, depth - 1)})`;
    return both`((${integer(scope, depth)} & 3) ${oneOf('<', '==', '>=', '!=')} ${1 + below(2)})`;
  }

  function block(outer, depth) {
    const local = `n${names++}`;
    const initial = below(3) ? both` = ${integer(outer, 1)}` : ['', ' = 0'];
    const scope = { ...outer, readable: [...outer.readable, local], writable: [...outer.writable, local] };
    const jump = oneOf(...scope.jumps, both`return ${integer(scope, 1)}`);
    return both`{ ${INT} ${local}${initial}; ${sequence(1 + below(3), () => statement(scope, depth))} ${below(4) ? '' : both`${jump};`} }`;
  }

  function statement(scope, depth) {
    const simple = [
      () => both`${oneOf(...scope.writable)} = ${integer(scope, 2)};`,
      () => both`${element(scope)} = ${integer(scope, 1)};`,
    ];
    if (depth === 0) return oneOf(...simple)();
    const i = `i${names++}`;
    const loopBody = () =>
      block({ ...scope, readable: [...scope.readable, i], jumps: ['break', 'continue'] }, depth - 1);
    const bound = oneOf('3', '18', `(${oneOf(...scope.readable)} & 3)`, '(u & 3)');
    const inSwitch = { ...scope, jumps: [...scope.jumps, 'break'] };
    const labels = oneOf(
      ['case 0', 'default', 'case 2: case 3'],
      ['case 1', 'case 3', 'default'],
      ['case 2', 'case 0'],
    );
    return oneOf(
      ...simple,
      () => both`if ${condition(scope, 1)} ${block(scope, depth - 1)}`,
      () => both`if ${condition(scope, 1)} ${block(scope, depth - 1)} else ${block(scope, depth - 1)}`,
      () => both`for (${INT} ${i} = 0; ${i} < ${bound}; ${i}++) ${loopBody()}`,
      () => both`{ ${INT} ${i} = 0; do ${loopBody()} while (++${i} < ${bound}); }`,
      () => {
        const clauses = sequence(
          labels.length,
          (_, n) => both`${labels[n]}: ${block(inSwitch, depth - 1)} ${oneOf('break;', '')}`,
        );
        return both`switch (${integer(scope, 1)} & 3) { ${clauses} }`;
      },
    )();
  }

  const functions = sequence(3, (_, n) => {
    const scope = {
      readable: ['a', 'b', 'g', 'h', 'u'],
      writable: ['a', 'b', 'g', 'h'],
      jumps: [],
      callable: Math.min(n, 1),
    };
    const head = [`int f${n}(int a, int b)`, `function f${n}(a, b)`];
    return both`${head} { ${sequence(2, () => statement(scope, n + 1))} return a ^ b; }`;
  });
  const main = both`g = lane * 5; ${INT} sum = f1(lane, lane >> 1) ^ f2(lane >> 2, lane);
    for (${INT} i = 0; i < ${LONG}; i++) sum = ((sum << 3) ^ (sum >> 5)) ^ long_[i] ^ (v[i & 3] << 1);
    return ${['uint', '']}(sum ^ (g << 8) ^ (h << 16));`;
  return {
    glsl: `${GLSL_PRELUDE}\n${functions[0]} uint result(int lane) { ${main[0]} }`,
    run: new Function('lane', 'u', `${JS_PRELUDE} ${functions[1]} ${main[1]}`),
  };
}
