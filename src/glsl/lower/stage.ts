// One whole stage: its inputs, the globals' initialisers, `main`, and its outputs.

import type { CheckedShader, Variable } from '../check/tree.js';
import type { TraceSite } from '../ir/program.js';
import type { Op, OutputName, StageCode, Value } from '../ir/types.js';
import { VOID } from '../types.js';
import { Context } from './context.js';
import { readVariable } from './expression.js';
import { inline } from './statement.js';
import { type Storage, valueStorage } from './storage.js';
import { trace } from './trace.js';
import { type UniformSlot, uniformStorage } from './uniform.js';

/** What the linker decided about a stage's variables. */
export interface StageLayout {
  /** The first slot of each attribute and linked varying, gl_PointCoord included. */
  slots: Map<Variable, number>;
  /** One entry for each scalar or sampler. */
  uniforms: Map<Variable, UniformSlot[]>;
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
};

/** near, far and diff. */
const DEPTH_RANGE = [0, 1, 1];

function inputStorage(context: Context, shader: CheckedShader, layout: StageLayout, variable: Variable): Storage {
  const { build } = context;
  if (variable.name === 'gl_DepthRange') return valueStorage(DEPTH_RANGE.map((x) => build.float(x)));
  if (variable.storage === 'uniform') return uniformStorage(context, layout.uniforms.get(variable) ?? []);
  const op =
    (variable.builtin && BUILTIN_INPUTS[variable.name]) || (shader.stage === 'vertex' ? 'attribute' : 'varying');
  const firstSlot = layout.slots.get(variable) ?? 0;
  return { read: (offset, type) => build.value(op, type, [], firstSlot + offset) };
}

/** What an output holds on a path that never writes it. Undefined means zeros. */
function initialValues({ build }: Context, { name }: Variable): Value[] | undefined {
  if (name === 'gl_FragDepth') return [build.value('fragCoord', 'float', [], 2)];
  return name === 'gl_PointSize' ? [build.float(1)] : undefined;
}

export function lowerStage(shader: CheckedShader, layout: StageLayout): StageCode {
  const { stage, initializers, main } = shader;
  const context = new Context([...initializers, ...(main.body ?? [])], layout.traceSites);
  const { build } = context;
  const outputs: Variable[] = [];
  for (const variable of shader.globals) {
    const { storage, used } = variable;
    if (storage === 'out' && (used || variable.name === 'gl_Position' || layout.slots.has(variable))) {
      context.declare(variable, initialValues(context, variable));
      outputs.push(variable);
    } else if (used && (storage === 'in' || storage === 'uniform')) {
      context.variables.set(variable, inputStorage(context, shader, layout, variable));
      if (layout.traceSites && layout.slots.has(variable))
        trace(context, undefined, variable, readVariable(context, variable));
    }
  }
  inline(context, { returnType: VOID, body: initializers });
  inline(context, main);

  const results = outputs.map((variable) => ({ variable, values: readVariable(context, variable) }));
  for (const { variable, values } of results) {
    const name = variable.builtin ? BUILTIN_OUTPUTS[variable.name] : stage === 'vertex' ? 'varying' : 'color';
    const firstIndex = name === 'varying' ? layout.slots.get(variable) : 0;
    if (!name || firstIndex === undefined) continue;
    while (name === 'color' && values.length < 4) values.push(build.float(values.length === 3 ? 1 : 0));
    for (const [i, value] of values.entries()) build.append({ kind: 'output', name, index: firstIndex + i, value });
  }
  return build.finish(stage);
}
