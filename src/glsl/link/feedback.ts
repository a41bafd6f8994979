// Which of the vertex shader's outputs transform feedback captures (OpenGL ES 3.0, section 2.12.8).

import type { CapturedVarying, LinkOptions } from '../../core/program.js';
import { quote } from '../../core/quote.js';
import type { CheckedShader } from '../check/tree.js';
import type { VertexOutput } from '../ir/program.js';
import type { ActiveVariable } from '../reflection.js';
import { elementOf, lengthOf } from '../types.js';
import { reflect, shapeOf } from './describe.js';
import { linkError } from './matching.js';
import type { VaryingLinker } from './varyings.js';

export function linkFeedback(vertex: CheckedShader, options: LinkOptions, linker: VaryingLinker) {
  const { varyings = [], separate = false } = options.feedback ?? {};
  const { interleavedComponents, separateBuffers, separateComponents } = vertex.rules.limits;
  const limit = separate ? separateComponents : interleavedComponents;
  const captured: CapturedVarying[] = [];
  const active: ActiveVariable[] = [];
  const feedback: VertexOutput[][] = [];
  const taken = new Set<string>();
  for (const asked of varyings) {
    const [, name = asked, element] = /^(\w+)\[(0|[1-9]\d*)\]$/.exec(asked) ?? [];
    const variable = vertex.globals.find((global) => global.storage === 'out' && global.name === name);
    const refuse = (reason: string) =>
      linkError(vertex, variable ?? vertex.main, `cannot capture ${quote(asked)}: ${reason}`);
    if (!variable) return refuse('the vertex shader has no such output');
    if (variable.type.kind === 'struct') refuse('it is a struct');
    if (element && !(variable.type.kind === 'array' && Number(element) < variable.type.length))
      refuse(`${variable.type.name} has no such element`);

    const type = element ? elementOf(variable.type) : variable.type;
    const output = name === 'gl_Position' ? 'position' : name === 'gl_PointSize' ? 'pointSize' : 'varying';
    const first = linker.capture(variable) + Number(element ?? 0) * type.size;
    if (separate || feedback.length === 0) feedback.push([]);
    if (feedback.length > separateBuffers) refuse(`it passes the limit of ${separateBuffers} buffers`);
    const buffer = feedback[feedback.length - 1];
    if (buffer.length + type.size > limit) refuse(`it passes the limit of ${limit} components in a buffer`);
    for (let index = first; index < first + type.size; index++) {
      if (taken.has(output + index)) refuse('it is captured twice');
      taken.add(output + index);
      buffer.push({ name: output, index });
    }
    captured.push({ name: asked, ...shapeOf(type), elements: lengthOf(type) });
    active.push({ ...reflect(name, type), name: asked });
  }
  return { captured, active, feedback };
}
