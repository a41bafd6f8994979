// Reads the `.test` files of the Khronos conformance suite (dEQP), and turns each case into complete programs.

const TOKEN = /\s+|#.*|""\n?([\s\S]*?)""|"((?:\\.|[^"\\])*)"|values\s*\{([^}]*)\}|\S+/gy;

/** `{ name, expect, values, both | vertex, fragment }` for each case. */
export function parseCases(text) {
  const tokens = [...text.matchAll(TOKEN)].filter(([token]) => !/^[\s#]/.test(token));
  const cases = [];
  const path = [];
  let nameAt = -1;
  for (const [i, [token, , , values]] of tokens.entries()) {
    const next = tokens[i + 1];
    if (i === nameAt) continue;
    if (token === 'group' || token === 'case') {
      path.push(next[0]);
      nameAt = i + 1;
    }
    if (token === 'case') cases.push({ name: path.join('.'), expect: 'pass', values: [] });
    if (token === 'end') path.pop();
    if (token === 'expect') cases.at(-1).expect = next[0];
    if (['both', 'vertex', 'fragment'].includes(token)) cases.at(-1)[token] = unindent(next[1] ?? next[2]);
    if (values) cases.at(-1).values = parseValues(values);
  }
  return cases;
}

function unindent(source) {
  const [indent] = /^[ \t]*/.exec(source);
  const escapes = { n: '\n', t: '\t' };
  return source.replaceAll(new RegExp(`^${indent}`, 'gm'), '').replace(/\\([\s\S])/g, (_, c) => escapes[c] ?? c);
}

function parseValues(text) {
  const declarations = text.replace(/#.*/g, '').matchAll(/(input|output|uniform)\s+(\w+)\s+(\S+)\s*=([^;]*);/g);
  return [...declarations].map(([, storage, type, name, list]) => ({
    storage,
    type,
    name,
    runs: list.split('|').map((run) => {
      const literals = run.replace(/\w*(vec|mat)[\dx]+/, '').match(/true|false|[-+]?[\d.]+(e[-+]?\d+)?/g);
      return literals.map((literal) => ({ true: 1, false: 0 })[literal] ?? Number(literal));
    }),
  }));
}

const isFloat = (type) => /^(float|vec|mat)/.test(type);
const asFloats = (type) => (isFloat(type) ? type : type.includes('vec') ? type.slice(1) : 'float');
const lines = (values, line) => values.map((value) => `${line(value)}\n`).join('');

function fill(source, parts) {
  return source.replace(/\$\{(\w+)(:single-line)?\}/g, (_, name, oneLine) =>
    oneLine ? parts[name].replaceAll('\n', ' ') : parts[name],
  );
}

/** GLSL that is true where an output has its expected value, which comes in a uniform. */
function passes({ type, name }, got = name) {
  if (!isFloat(type)) return `${type}(${got}) == ref_${name}`;
  const columns = type.startsWith('mat') ? Array.from({ length: type[3] }, (_, i) => `[${i}]`) : [''];
  const tests = columns.map((column) => {
    const [error, bound] = [`abs(${got}${column} - ref_${name}${column})`, `0.05 * abs(ref_${name}${column}) + 0.05`];
    return type === 'float' ? `${error} <= ${bound}` : `all(lessThanEqual(${error}, ${bound}))`;
  });
  return tests.join(' && ');
}

/**
 * The programs of a case. Each paints white where all outputs are right. Inputs come as float attributes: input `x` is
 * `x`, `a_x` if the shader must convert it, or `f_x` if it is passed on to the fragment stage.
 */
export function programsOf({ values, both, vertex, fragment }) {
  const [inputs, outputs, uniforms] = ['input', 'output', 'uniform'].map((kind) =>
    values.filter(({ storage }) => storage === kind),
  );
  const header = '#version 300 es\nprecision highp float;\nprecision highp int;\n';
  const position = 'in highp vec4 dEQP_Position;\n';
  const setPosition = 'gl_Position = dEQP_Position;\n';
  const color = 'layout(location = 0) out mediump vec4 dEQP_FragColor;\n';
  const references = lines(outputs, ({ type, name }) => `uniform ${type} ref_${name};`);
  const outputGlobals = lines(outputs, ({ type, name }) => `${type} ${name};`);
  const verdict = (tests) => `dEQP_FragColor = vec4(vec3(${['true', ...tests].join(' && ')}), 1.0);\n`;
  const uniformsFor = (source) =>
    lines(
      uniforms.filter(({ name }) => !name.includes('.') && !new RegExp(`uniform[^;]*\\b${name}\\b`).test(source)),
      ({ type, name }) => `uniform ${type} ${name};`,
    );
  const declareInputs = lines(inputs, ({ type, name }) => `in ${asFloats(type)} ${isFloat(type) ? '' : 'a_'}${name};`);
  const convertInputs = lines(
    inputs.filter(({ type }) => !isFloat(type)),
    ({ type, name }) => `${type} ${name} = ${type}(a_${name});`,
  );
  const fragmentOutput = verdict(outputs.map((output) => passes(output)));

  if (!both) {
    const pair = {
      vertex: fill(vertex, {
        VERTEX_DECLARATIONS: position + declareInputs + uniformsFor(vertex),
        VERTEX_SETUP: convertInputs,
        VERTEX_OUTPUT: setPosition,
      }),
      fragment: fill(fragment, {
        FRAGMENT_DECLARATIONS: color + references + outputGlobals + uniformsFor(fragment),
        FRAGMENT_OUTPUT: fragmentOutput,
        FRAG_COLOR: 'dEQP_FragColor',
      }),
    };
    return [{ stage: 'pair', sources: pair }];
  }

  const carried = ({ type, name }) => `${asFloats(type)} v_${name};`;
  const asVertex = {
    vertex: fill(both, {
      DECLARATIONS:
        position +
        declareInputs +
        uniformsFor(both) +
        outputGlobals +
        lines(outputs, (output) => `flat out ${carried(output)}`),
      SETUP: convertInputs,
      OUTPUT: setPosition + lines(outputs, ({ type, name }) => `v_${name} = ${asFloats(type)}(${name});`),
      POSITION_FRAG_COLOR: 'gl_Position',
    }),
    fragment: `${header}${color}${references}${lines(outputs, (output) => `flat in ${carried(output)}`)}
      void main() { ${verdict(outputs.map((output) => passes(output, `v_${output.name}`)))} }`,
  };
  const varying = ({ type, name }) => `${isFloat(type) ? '' : 'a_'}${name}`;
  const asFragment = {
    vertex: `${header}${position}
      ${lines(inputs, (input) => `in ${asFloats(input.type)} f_${input.name}; flat out ${asFloats(input.type)} ${varying(input)};`)}
      void main() { ${setPosition}${lines(inputs, (input) => `${varying(input)} = f_${input.name};`)} }`,
    fragment: fill(both, {
      DECLARATIONS: color + declareInputs.replace(/^in/gm, 'flat in') + uniformsFor(both) + references + outputGlobals,
      SETUP: convertInputs,
      OUTPUT: fragmentOutput,
      POSITION_FRAG_COLOR: 'dEQP_FragColor',
    }),
  };
  return [
    { stage: 'vertex', sources: asVertex },
    { stage: 'fragment', sources: asFragment },
  ];
}

/** The attributes and uniforms of each run of a case, for one triangle that covers the frame. */
export function runsOf({ values }) {
  return Array.from({ length: Math.max(1, ...values.map(({ runs }) => runs.length)) }, (_, run) => {
    const attributes = { dEQP_Position: { data: new Float32Array([-1, -1, 3, -1, -1, 3]), size: 2 } };
    const uniforms = {};
    for (const { storage, name, runs } of values) {
      const value = runs[run] ?? runs[0];
      const attribute = { data: new Float32Array([...value, ...value, ...value]), size: value.length };
      if (storage === 'input') for (const prefix of ['', 'a_', 'f_']) attributes[prefix + name] = attribute;
      else uniforms[storage === 'output' ? `ref_${name}` : name] = value;
    }
    return { attributes, uniforms };
  });
}
