import { LIMITS } from '../../core/limits.js';
import type { AttributeInfo } from '../../core/program.js';
import type { CheckedShader, Variable } from '../check/tree.js';
import type { BasicType } from '../types.js';
import { linkError } from './matching.js';

/** A location holds one vector, or one column of a matrix. */
const LOCATIONS = LIMITS.attributeComponents / 4;

/** Gives the vertex shader's inputs their slots. Geometry binds them by name, so locations are only checked. */
export function linkAttributes(vertex: CheckedShader, slots: Map<Variable, number>) {
  const attributes: AttributeInfo[] = [];
  const atLocation = new Map<number, string>();
  let attributeSlots = 0;
  for (const variable of vertex.globals) {
    if (variable.storage !== 'in' || variable.builtin) continue;
    const { name, location } = variable;
    const { scalar, columns, rows, size } = variable.type as BasicType;
    for (let at = location ?? 0; location !== undefined && at < location + columns; at++) {
      if (at >= LOCATIONS)
        linkError(vertex, variable, `"${name}" needs location ${at}, past the limit of ${LOCATIONS} locations`);
      if (atLocation.has(at))
        linkError(vertex, variable, `"${name}" and "${atLocation.get(at)}" both have location ${at}`);
      atLocation.set(at, name);
    }
    if (!variable.used) continue;
    slots.set(variable, attributeSlots);
    attributes.push({ name, base: scalar, columns, rows, firstSlot: attributeSlots });
    attributeSlots += size;
    if (attributeSlots > LIMITS.attributeComponents) {
      linkError(
        vertex,
        variable,
        `with "${name}" the attributes pass the limit of ${LIMITS.attributeComponents} components`,
      );
    }
  }
  return { attributes, attributeSlots };
}
