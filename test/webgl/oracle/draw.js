import { constant, fromBottom, gl, reads, toggle } from './gl.js';
import { setColorMask } from './targets.js';

const UNIFORMS = { [gl.FLOAT]: 'uniform1f', [gl.FLOAT_VEC4]: 'uniform4fv' };
const SHADOWS = [gl.SAMPLER_2D_SHADOW, gl.SAMPLER_CUBE_SHADOW, gl.SAMPLER_2D_ARRAY_SHADOW];
const BLENDS = {
  none: {},
  alpha: { source: 'source-alpha', destination: 'one-minus-source-alpha', alpha: { source: 'one' } },
  premultiplied: { destination: 'one-minus-source-alpha' },
  additive: { source: 'source-alpha', destination: 'one', alpha: { source: 'one' } },
};

/** WebGL2 has the extensions of GLSL ES 1.00 only as parts of 3.00. */
function inVersion3(source, stage) {
  const outputs = Math.max(0, ...[...source.matchAll(/gl_FragData\[(\d)/g)].map((match) => Number(match[1]))) + 1;
  const body = source
    .replace(/#extension.*/g, '')
    .replace(/\battribute\b/g, 'in')
    .replace(/\bvarying\b/g, stage === 'vertex' ? 'out' : 'in')
    .replace(/texture(2D|Cube)/g, 'texture')
    .replace(/EXT\b/g, '')
    .replace(/gl_FragColor/g, 'outputs[0]')
    .replace(/gl_FragData/g, 'outputs');
  return `#version 300 es\n${stage === 'vertex' ? '' : `out highp vec4 outputs[${outputs}];`}\n${body}`;
}

const programs = new Map();

/** SwiftShader compiles code for each new program and state, which is most of these tests' time. */
export function createProgram(options) {
  const key = JSON.stringify(options);
  if (!programs.has(key)) programs.set(key, link(options));
  return programs.get(key);
}

function link({ attributeLocations = {}, feedback, ...sources }) {
  const program = gl.createProgram();
  for (const [stage, source] of Object.entries(sources)) {
    const shader = gl.createShader(constant(`${stage}-shader`));
    gl.shaderSource(shader, sources.fragment.startsWith('#extension') ? inVersion3(source, stage) : source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  for (const [name, location] of Object.entries(attributeLocations)) gl.bindAttribLocation(program, location, name);
  if (feedback) {
    gl.transformFeedbackVaryings(
      program,
      feedback.varyings,
      feedback.separate ? gl.SEPARATE_ATTRIBS : gl.INTERLEAVED_ATTRIBS,
    );
  }
  gl.linkProgram(program);
  if (gl.getProgramParameter(program, gl.LINK_STATUS)) return program;
  throw new Error(
    gl.getProgramInfoLog(program) + gl.getAttachedShaders(program).map((each) => gl.getShaderInfoLog(each)),
  );
}

/** WebGL says only whether any sample passed, and only in a later task. */
export function createQuery() {
  const parts = [];
  async function anyPassed(queries) {
    const isReady = (query) => gl.getQueryParameter(query, gl.QUERY_RESULT_AVAILABLE);
    while (!queries.every(isReady)) await new Promise((resolve) => setTimeout(resolve));
    return { kind: 'any', values: [Number(queries.some((query) => gl.getQueryParameter(query, gl.QUERY_RESULT)))] };
  }
  return {
    begin() {
      parts.push(gl.createQuery());
      gl.beginQuery(gl.ANY_SAMPLES_PASSED, parts.at(-1));
    },
    takeSamples: () => void reads.push(anyPassed(parts.splice(0))),
  };
}

function bindRange(kind, index, place) {
  const { buffer = place, byteOffset = 0 } = place;
  gl.bindBufferRange(kind, index, buffer.handle, byteOffset, buffer.byteLength - byteOffset);
}

function setUniforms(program, uniforms) {
  for (let i = 0; i < gl.getProgramParameter(program, gl.ACTIVE_UNIFORM_BLOCKS); i++) {
    gl.uniformBlockBinding(program, i, i);
    bindRange(gl.UNIFORM_BUFFER, i, uniforms[gl.getActiveUniformBlockName(program, i)]);
  }
  for (let i = 0; i < gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); i++) {
    const { name, type } = gl.getActiveUniform(program, i);
    const [location, value] = [gl.getUniformLocation(program, name), uniforms[name]];
    if (!location) continue;
    if (!value?.bind) {
      gl[UNIFORMS[type]](location, value);
      continue;
    }
    gl.activeTexture(gl.TEXTURE1 + i);
    value.bind(SHADOWS.includes(type));
    gl.uniform1i(location, 1 + i);
  }
  gl.activeTexture(gl.TEXTURE0);
}

function setBlend(blend = 'none') {
  const color = { equation: 'add', source: 'one', destination: 'zero', ...(BLENDS[blend] ?? blend) };
  const alpha = { ...color, ...color.alpha };
  toggle(gl.BLEND, blend !== 'none');
  gl.blendEquationSeparate(constant(color.equation), constant(alpha.equation));
  gl.blendFuncSeparate(...[color.source, color.destination, alpha.source, alpha.destination].map(constant));
  gl.blendColor(...(color.constant ?? [0, 0, 0, 0]));
}

function setStencil(stencil) {
  toggle(gl.STENCIL_TEST, stencil);
  for (const [side, options] of [
    [gl.FRONT, stencil],
    [gl.BACK, { ...stencil, ...stencil?.back }],
  ]) {
    const { compare = 'always', reference = 0, readMask = 255, writeMask = 255, ...operations } = options ?? {};
    gl.stencilFuncSeparate(side, constant(compare), reference, readMask);
    gl.stencilMaskSeparate(side, writeMask);
    gl.stencilOpSeparate(side, ...['fail', 'depthFail', 'pass'].map((name) => constant(operations[name] ?? 'keep')));
  }
}

function setState(state) {
  const { cull = 'back', frontFace = 'ccw', depthTest = true, depthWrite = true, sampleCoverage } = state;
  toggle(gl.CULL_FACE, cull !== 'none');
  if (cull !== 'none') gl.cullFace(constant(cull));
  gl.frontFace(constant(frontFace));
  toggle(gl.DEPTH_TEST, depthTest);
  gl.depthFunc(typeof depthTest === 'string' ? constant(depthTest) : gl.LESS);
  gl.depthMask(depthWrite);
  gl.depthRange(...(state.depthRange ?? [0, 1]));
  toggle(gl.POLYGON_OFFSET_FILL, state.polygonOffset);
  gl.polygonOffset(state.polygonOffset?.factor ?? 0, state.polygonOffset?.units ?? 0);
  toggle(gl.SAMPLE_ALPHA_TO_COVERAGE, state.alphaToCoverage);
  toggle(gl.SAMPLE_COVERAGE, sampleCoverage);
  gl.sampleCoverage(sampleCoverage?.value ?? 1, sampleCoverage?.invert ?? false);
  setBlend(state.blend);
  setStencil(state.stencil);
  setColorMask(state.colorMask);
}

export function draw({ program, geometry, uniforms = {}, target, face = 0, query, feedback, ...state }) {
  const { mode = 'triangles', first = 0, count = geometry.count - first, instances = 1 } = state;
  gl.useProgram(program);
  geometry.bind(program);
  setUniforms(program, uniforms);
  gl.viewport(...fromBottom(target, state.viewport));
  setState(state);
  target.change(face, state.scissor, () => {
    toggle(gl.RASTERIZER_DISCARD, state.rasterize === false);
    query?.begin();
    for (const [index, place] of feedback?.entries() ?? []) bindRange(gl.TRANSFORM_FEEDBACK_BUFFER, index, place);
    if (feedback) gl.beginTransformFeedback(constant(mode));
    if (state.wireframe) for (let at = 0; at < count; at += 3) geometry.draw(gl.LINE_LOOP, first + at, 3, 1);
    else geometry.draw(constant(mode), first, count, instances);
    if (feedback) gl.endTransformFeedback();
    for (const index of feedback?.keys() ?? []) gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, index, null);
    if (query) gl.endQuery(gl.ANY_SAMPLES_PASSED);
    gl.disable(gl.RASTERIZER_DISCARD);
  });
}
