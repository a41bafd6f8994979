import type { VaryingLayout } from '../../core/program.js';
import type { VaryingComponent } from '../ir/program.js';
import type { StageCode, Statement, Value } from '../ir/types.js';
import { pointCoordSlots, shadowLevelCode } from './derivatives.js';
import { valuesOf } from './walk.js';

export interface PlacedVaryings {
  layout: VaryingLayout;
  /** By new slot. */
  components: (VaryingComponent | undefined)[];
  /** By old slot, for the varyings that stay. */
  newSlots: Map<number, number>;
}

export function isGradient({ op }: Value): boolean {
  return op === 'gradientX' || op === 'gradientY';
}

const roundUpToFour = (count: number): number => (count + 3) & ~3;

/**
 * Gives slots to the varyings that the fragment stage reads, and changes the stage in place to use them. Those that are
 * only `captured` get flat slots, which cost nothing for each pixel.
 */
export function placeVaryings(fragment: StageCode, varyings: VaryingComponent[], captured: number[]): PlacedVaryings {
  const reads = valuesOf(fragment.body).filter((value) => value.op === 'varying' || isGradient(value));
  const pointCoord = pointCoordSlots(varyings);
  const slotsOf = (values: Value[]): number[] =>
    [...new Set(values.flatMap(({ immediate }) => (pointCoord.includes(immediate) ? pointCoord : immediate)))].sort(
      (a, b) => a - b,
    );
  const read = slotsOf(reads);
  const ofKind = (...kinds: string[]) => read.filter((slot) => kinds.includes(varyings[slot].interpolation));
  const forShadows = shadowLevelCode(fragment);
  const withoutShadows = slotsOf(reads.filter((value) => isGradient(value) && !forShadows.has(value)));
  const gradients = [...new Set([...withoutShadows, ...slotsOf(reads.filter(isGradient))])];
  const smooth = [...new Set([...gradients, ...ofKind('smooth', 'pointCoord')])];
  const centroid = ofKind('centroid');
  const flat = [...ofKind('flat'), ...captured.filter((slot) => !read.includes(slot))];

  const newSlots = new Map<number, number>();
  const components: (VaryingComponent | undefined)[] = [];
  const [, centroidStart, flatStart] = [smooth, centroid, flat].map((group) => {
    const start = components.length;
    for (const slot of group) newSlots.set(slot, components.push(varyings[slot]) - 1);
    while (components.length < start + roundUpToFour(group.length)) components.push(undefined);
    return start;
  });
  for (const value of reads) value.immediate = newSlots.get(value.immediate) as number;

  const layout = {
    smooth: smooth.length,
    centroidStart,
    centroid: centroid.length,
    flatStart,
    flat: flat.length,
    slots: components.length,
    gradients: gradients.length,
    gradientsWithoutShadows: withoutShadows.length,
    pointCoord: newSlots.get(pointCoord[0]) ?? -1,
  };
  return { layout, components, newSlots };
}

/** The vertex stage with an output for the position and for exactly the placed varyings: zero where it had none. */
export function connectOutputs(vertex: StageCode, { newSlots, components }: PlacedVaryings): StageCode {
  const zero: Value = { kind: 'value', id: vertex.valueCount, op: 'constant', type: 'float', args: [], immediate: 0 };
  const written = new Map<string, Value>();
  const body = vertex.body.filter((statement) => {
    if (statement.kind !== 'output' || statement.name === 'pointSize') return true;
    written.set(`${statement.name} ${statement.index}`, statement.value);
    return false;
  });
  const output = (name: 'position' | 'varying', oldIndex: number, index: number): Statement => {
    return { kind: 'output', name, index, value: written.get(`${name} ${oldIndex}`) ?? zero };
  };
  for (let component = 0; component < 4; component++) body.push(output('position', component, component));
  for (const [oldSlot, slot] of newSlots) {
    if (components[slot]?.interpolation !== 'pointCoord') body.push(output('varying', oldSlot, slot));
  }
  return { ...vertex, body, valueCount: vertex.valueCount + 1 };
}
