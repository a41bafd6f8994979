import { LIMITS } from '../../core/limits.js';
import type { AttributeInfo, LinkOptions } from '../../core/program.js';
import type { CheckedShader, Variable } from '../check/tree.js';
import type { ActiveAttribute } from '../reflection.js';
import { reflect, shapeOf } from './describe.js';
import { linkError } from './matching.js';

/** A location holds one vector, or one column of a matrix. */
function assignLocations(vertex: CheckedShader, inputs: Variable[], bound: Record<string, number>) {
  const limit = vertex.rules.limits.attributeLocations;
  const locations = new Map<Variable, number>();
  const owners = new Map<number, string>();
  const span = ({ type }: Variable, first: number) =>
    Array.from({ length: shapeOf(type).columns }, (_, i) => first + i);
  function place(variable: Variable, first: number): void {
    const { name } = variable;
    for (const at of span(variable, first)) {
      if (at >= limit)
        linkError(vertex, variable, `"${name}" needs location ${at}, past the limit of ${limit} locations`);
      if (owners.has(at)) linkError(vertex, variable, `"${name}" and "${owners.get(at)}" both have location ${at}`);
      owners.set(at, name);
    }
    locations.set(variable, first);
  }

  for (const variable of inputs) {
    const location = variable.location ?? (Object.hasOwn(bound, variable.name) ? bound[variable.name] : undefined);
    // GLSL ES 3.00 forbids even inactive attributes to share a location (section 12.46).
    if (location !== undefined && (variable.active || vertex.version === 300)) place(variable, location);
  }
  for (const variable of inputs) {
    if (!variable.active || locations.has(variable)) continue;
    let first = 0;
    while (span(variable, first).some((at) => owners.has(at))) first++;
    place(variable, first);
  }
  return locations;
}

/** Gives the vertex shader's active inputs their locations and slots. */
export function linkAttributes(vertex: CheckedShader, options: LinkOptions, slots: Map<Variable, number>) {
  const inputs = vertex.globals.filter(({ storage }) => storage === 'in');
  const locations = assignLocations(
    vertex,
    inputs.filter(({ builtin }) => !builtin),
    options.attributeLocations ?? {},
  );
  const attributes: AttributeInfo[] = [];
  const active: ActiveAttribute[] = [];
  let attributeSlots = 0;
  for (const variable of inputs) {
    const { name, type } = variable;
    if (!variable.active) continue;
    const location = locations.get(variable) ?? -1;
    active.push({ ...reflect(name, type), location });
    if (variable.builtin) continue;
    slots.set(variable, attributeSlots);
    attributes.push({ name, ...shapeOf(type), location, firstSlot: attributeSlots });
    attributeSlots += type.size;
    const limit = LIMITS.attributeComponents;
    if (attributeSlots > limit)
      linkError(vertex, variable, `with "${name}" the attributes pass the limit of ${limit} components`);
  }
  return { attributes, attributeSlots, active };
}
