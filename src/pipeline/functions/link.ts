// From the declarations of shader functions to the layout that the compiler would give a GLSL program.

import type { JsShaderCode } from '../../core/js-shader.js';
import { LIMITS } from '../../core/limits.js';
import type { ProgramInterface, Shape, VaryingLayout } from '../../core/program.js';
import { checkObject, checkOptions, flag, invalid, oneOf, show, withinLimit } from '../../core/validate.js';
import { fragmentStage, type Varying, vertexStage } from './stages.js';
import type { ShaderFunctions } from './types.js';

const OPTIONS = new Set(['attributes', 'uniforms', 'varyings', 'writesDepth', 'vertex', 'fragment']);
const SMOOTH = ['float', 'vec2', 'vec3', 'vec4'];
const ATTRIBUTE_TYPES = [...SMOOTH, 'int', 'uint', 'mat2', 'mat3', 'mat4'];
const UNIFORM_TYPES = [...ATTRIBUTE_TYPES, 'bool', 'sampler2D', 'samplerCube', 'sampler2DShadow'];
const VARYING_TYPES = [...SMOOTH, ...SMOOTH.map((type) => `flat ${type}`)];

/** gl_PointCoord takes the first two varying slots. */
const POINT_COORD_SLOTS = 2;

interface Declaration extends Shape {
  name: string;
  type: string;
}

export interface LinkedFunctions {
  layout: ProgramInterface;
  code: JsShaderCode;
  /** A watched fragment reports these, each as the trace site of its index. */
  varyings: Varying[];
}

export function linkFunctions(functions: ShaderFunctions): LinkedFunctions {
  checkOptions('createProgram', functions, OPTIONS);
  for (const stage of ['vertex', 'fragment'] as const) {
    if (typeof functions[stage] !== 'function')
      throw invalid(stage, 'a function, like the other shader', functions[stage]);
  }
  const attributes = pack(declarations('attribute', functions.attributes, ATTRIBUTE_TYPES));
  const declared = declarations('uniform', functions.uniforms, UNIFORM_TYPES);
  const samplers = declared.filter(({ type }) => type.startsWith('sampler'));
  const uniforms = pack(declared.filter((uniform) => !samplers.includes(uniform)));
  const { varyings, slots } = placeVaryings(declarations('varying', functions.varyings, VARYING_TYPES));
  withinLimit('the number of samplers', samplers.length, LIMITS.samplers);

  const layout: ProgramInterface = {
    attributes: attributes.items.map((item, index, all) => ({
      ...item,
      location: all.slice(0, index).reduce((sum, { columns }) => sum + columns, 0),
      firstSlot: item.start,
    })),
    attributeSlots: withinLimit('the number of attribute components', attributes.end, LIMITS.attributeComponents),
    uniforms: uniforms.items.map((item) => ({
      ...item,
      elements: 1,
      isArray: false,
      firstWord: item.start,
      used: true,
    })),
    uniformWords: withinLimit('the number of uniform components', uniforms.end, LIMITS.uniformComponents),
    blocks: [],
    samplers: samplers.map(({ name, type }) => ({
      name,
      type,
      kind: type === 'samplerCube' ? 'cube' : '2d',
      base: 'float',
      shadow: type.endsWith('Shadow'),
      used: true,
    })),
    varyings: slots,
    outputs: [{ name: 'color', base: 'float' }],
    captured: [],
    feedback: [],
    // A function may do anything but look at its neighbours.
    features: {
      readsVertexId: true,
      readsInstanceId: true,
      writesPointSize: true,
      loops: true,
      readsFragCoordXy: true,
      readsFragCoordZw: true,
      readsFrontFacing: true,
      writesDepth: flag('writesDepth', functions.writesDepth ?? false),
      discards: true,
      needsQuads: false,
      gradientsOnlyPickLevels: false,
    },
  };
  const code = {
    vertex: vertexStage(functions.vertex, layout, varyings),
    fragment: fragmentStage(functions.fragment, layout, varyings),
  };
  return { layout, code, varyings };
}

function declarations(kind: string, given: unknown = {}, types: string[]): Declaration[] {
  checkObject(`${kind}s`, given);
  return Object.entries(given).map(([name, value]) => {
    if (!/^(?!__)[A-Za-z_]\w*$/.test(name)) throw invalid(`the name of each ${kind}`, 'an identifier', name);
    const type = oneOf(`the type of ${kind} ${show(name)}`, value, types);
    const rows = Number(type.at(-1)) || 1;
    const base = type === 'int' || type === 'uint' || type === 'bool' ? type : 'float';
    return { name, type, base, rows, columns: type.startsWith('mat') ? rows : 1 };
  });
}

/** Gives each declaration consecutive words. */
function pack(declared: Declaration[], first = 0): { items: (Declaration & { start: number })[]; end: number } {
  let end = first;
  const items = declared.map((declaration) => {
    const start = end;
    end += declaration.columns * declaration.rows;
    return { ...declaration, start };
  });
  return { items, end };
}

function placeVaryings(declared: Declaration[]): { varyings: Varying[]; slots: VaryingLayout } {
  const isFlat = ({ type }: Declaration): boolean => type.startsWith('flat');
  const smooth = pack(
    declared.filter((varying) => !isFlat(varying)),
    POINT_COORD_SLOTS,
  );
  const flatStart = (smooth.end + 3) & ~3;
  const flat = pack(declared.filter(isFlat), flatStart);
  const components = smooth.end - POINT_COORD_SLOTS + flat.end - flatStart;
  withinLimit('the number of varying components', components, LIMITS.varyingComponents);
  return {
    varyings: [...smooth.items, ...flat.items],
    slots: {
      smooth: smooth.end,
      centroidStart: flatStart,
      centroid: 0,
      flatStart,
      flat: flat.end - flatStart,
      slots: (flat.end + 3) & ~3,
      gradients: smooth.end,
      pointCoord: 0,
    },
  };
}
