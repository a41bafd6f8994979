import type { OutputInfo } from '../../core/program.js';
import type { CheckedShader, Variable } from '../check/tree.js';
import type { Reflection } from '../reflection.js';
import { lengthOf } from '../types.js';
import { reflect, shapeOf } from './describe.js';

/** Gives locations to the colours that the fragment shader writes. */
export function linkOutputs({ globals, extensions, rules }: CheckedShader) {
  const outputs: (OutputInfo | undefined)[] = [];
  const declared: Reflection['outputs'] = [];
  const locations = new Map<Variable, number[]>();
  for (const variable of globals) {
    const { name, type, storage, location = 0 } = variable;
    if (storage !== 'out' || name.startsWith('gl_FragDepth')) continue;
    if (!variable.builtin) declared.push({ ...reflect(name, type), location });
    if (!variable.used) continue;
    const isBroadcast = name === 'gl_FragColor' && extensions.has('GL_EXT_draw_buffers');
    const filled = Array.from(
      { length: isBroadcast ? rules.limits.drawBuffers : lengthOf(type) },
      (_, i) => location + i,
    );
    const base = shapeOf(type).base as OutputInfo['base'];
    for (const [i, at] of filled.entries())
      outputs[at] = { name: type.kind === 'array' ? `${name}[${i}]` : name, base };
    locations.set(variable, filled);
  }
  return { outputs: Array.from(outputs), declared, locations };
}
