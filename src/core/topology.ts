// Back ends draw, and models hold, only separate triangles, lines and points. This says how each mode's elements become those.

import type { Primitive } from './backend/index.js';

export interface Topology {
  primitive: Primitive;
  /** Vertices of each primitive. */
  corners: number;
  /** The whole primitives in so many elements. As in GL, any left over are ignored. */
  primitives(elements: number): number;
  /** Which element is a primitive's corner. Undefined if the elements are separate primitives already. */
  element?(primitive: number, corner: number, elements: number): number;
  /** For triangles: the same triangles, to be drawn as a wireframe. */
  edges?: Topology;
  isWireframe?: boolean;
}

function triangles(primitives: Topology['primitives'], element?: Topology['element']): Topology {
  const filled: Topology = { primitive: 'triangles', corners: 3, primitives, element };
  const triangleCorner = element ?? ((triangle: number, corner: number) => 3 * triangle + corner);
  return { ...filled, edges: { ...filled, element: triangleCorner, isWireframe: true } };
}

function lines(primitives: Topology['primitives'], element?: Topology['element']): Topology {
  return { primitive: 'lines', corners: 2, primitives, element, edges: undefined };
}

/** In each, the newest element comes last, because flat varyings are taken from there. */
export const TOPOLOGIES = {
  triangles: triangles((elements) => Math.floor(elements / 3)),
  'triangle-strip': triangles(
    (elements) => Math.max(0, elements - 2),
    // Every other triangle swaps its first two corners, so that all face the same way.
    (triangle, corner) => triangle + (corner < 2 ? corner ^ (triangle & 1) : 2),
  ),
  'triangle-fan': triangles(
    (elements) => Math.max(0, elements - 2),
    (triangle, corner) => (corner === 0 ? 0 : triangle + corner),
  ),
  lines: lines((elements) => Math.floor(elements / 2)),
  'line-strip': lines(
    (elements) => Math.max(0, elements - 1),
    (line, end) => line + end,
  ),
  'line-loop': lines(
    (elements) => (elements < 2 ? 0 : elements),
    (line, end, elements) => (line + end) % elements,
  ),
  points: { primitive: 'points', corners: 1, primitives: (elements) => elements } as Topology,
};

export type Mode = keyof typeof TOPOLOGIES;
export const MODES = Object.keys(TOPOLOGIES) as Mode[];
