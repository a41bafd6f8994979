// One whole stage: its inputs, the globals' initialisers, `main`, and its outputs.

import { DRAW_DEPTH_FAR, DRAW_DEPTH_NEAR } from '../../core/shader-abi.js';
import type { CheckedShader, Variable } from '../check/tree.js';
import type { TraceSite } from '../ir/program.js';
import type { Op, OutputName, ScalarType, StageCode, Value } from '../ir/types.js';
import { elementOf, VOID } from '../types.js';
import { LoweringContext } from './context.js';
import { readVariable } from './expression.js';
import { inline } from './statement.js';
import { type Storage, valueStorage } from './storage.js';
import { trace } from './trace.js';
import { type UniformSlot, uniformStorage } from './uniform.js';

/** What the linker decided about a stage's variables. */
export interface StageLayout {
  /** The first slot of each attribute and linked varying, gl_PointCoord included, and of each captured output. */
  slots: Map<Variable, number>;
  /** One entry for each scalar or sampler. */
  uniforms: Map<Variable, UniformSlot[]>;
  /** The locations that each fragment output fills: an array's elements in turn, and anything else every one. */
  locations: Map<Variable, number[]>;
  traceSites?: TraceSite[];
}

const BUILTIN_INPUTS: Partial<Record<string, Op>> = {
  gl_VertexID: 'vertexId',
  gl_InstanceID: 'instanceId',
  gl_FragCoord: 'fragCoord',
  gl_FrontFacing: 'frontFacing',
};

const BUILTIN_OUTPUTS: Partial<Record<string, OutputName>> = {
  gl_Position: 'position',
  gl_PointSize: 'pointSize',
  gl_FragDepth: 'depth',
  gl_FragDepthEXT: 'depth',
};

function inputStorage(
  context: LoweringContext,
  shader: CheckedShader,
  layout: StageLayout,
  variable: Variable,
): Storage {
  const { build } = context;
  if (variable.name === 'gl_DepthRange') {
    const [near, far] = [DRAW_DEPTH_NEAR, DRAW_DEPTH_FAR].map((word) => build.value('drawWord', 'float', [], word));
    return valueStorage([near, far, build.op('sub', far, near)]);
  }
  if (variable.storage === 'uniform') return uniformStorage(context, layout.uniforms.get(variable) ?? []);
  const op =
    (variable.builtin && BUILTIN_INPUTS[variable.name]) || (shader.stage === 'vertex' ? 'attribute' : 'varying');
  const firstSlot = layout.slots.get(variable) ?? 0;
  return { read: (offset, type) => build.value(op, type, [], firstSlot + offset) };
}

/** What an output holds on a path that never writes it. Undefined means zeros. */
function initialValues({ build }: LoweringContext, { name }: Variable): Value[] | undefined {
  if (name.startsWith('gl_FragDepth')) return [build.value('fragCoord', 'float', [], 2)];
  return name === 'gl_PointSize' ? [build.float(1)] : undefined;
}

export function lowerStage(shader: CheckedShader, layout: StageLayout): StageCode {
  const { stage, initializers, main } = shader;
  const context = new LoweringContext([...initializers, ...(main.body ?? [])], layout.traceSites);
  const { build } = context;
  const outputs: Variable[] = [];
  for (const variable of shader.globals) {
    const { storage, used } = variable;
    if (storage === 'out' && (used || variable.name === 'gl_Position' || layout.slots.has(variable))) {
      context.declare(variable, initialValues(context, variable));
      outputs.push(variable);
    } else if (variable.active && (storage === 'in' || storage === 'uniform')) {
      context.variables.set(variable, inputStorage(context, shader, layout, variable));
      if (layout.traceSites && layout.slots.has(variable))
        trace(context, undefined, variable, readVariable(context, variable));
    }
  }
  inline(context, { returnType: VOID, body: initializers });
  inline(context, main);

  const results = outputs.map((variable) => ({ variable, values: readVariable(context, variable) }));
  for (const { variable, values } of results) {
    const output = (name: OutputName, first: number, scalars: Value[]): void => {
      for (const [i, value] of scalars.entries()) build.append({ kind: 'output', name, index: first + i, value });
    };
    const name = variable.builtin && BUILTIN_OUTPUTS[variable.name];
    const slot = layout.slots.get(variable);
    if (name) output(name, 0, values);
    else if (slot !== undefined) output('varying', slot, values);
    const { size } = elementOf(variable.type);
    for (const [i, location] of (layout.locations.get(variable) ?? []).entries()) {
      const first = (i * size) % values.length;
      const missing = [0, 0, 0, 1].slice(size).map((x) => build.constant(values[0].type as ScalarType, x));
      output('color', 4 * location, [...values.slice(first, first + size), ...missing]);
    }
  }
  return build.finish(stage);
}
