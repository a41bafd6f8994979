import { NumberList } from '../../formats/number-list.js';
import {
  CORNERS,
  elementCount,
  gatherVertices,
  modeOf,
  type Shape,
  VERTEX_ARRAYS,
  type VertexArray,
} from '../mesh/mesh.js';
import { NONE } from '../mesh/weld.js';
import type { CuttingPlane } from './plane.js';

/** The part of a shape that is below a plane (Sutherland and Hodgman, 1974). */
export function clipShape(shape: Shape, plane: CuttingPlane): Shape {
  const { positions, indices } = shape;
  const corners = CORNERS[modeOf(shape)];
  /** For each new vertex, the old one that it starts as. */
  const sources = new NumberList(Int32Array);
  const renumbered = new Int32Array(positions.length / 3).fill(NONE);
  const crossings: { vertex: number; towards: number; share: number }[] = [];
  const kept = new NumberList(Uint32Array);

  const vertices = new Int32Array(3);
  const heights = new Float64Array(3);
  const polygon = new Int32Array(4);
  for (let first = 0, end = elementCount(shape); first < end; first += corners) {
    let zero = 0;
    for (let corner = 0; corner < corners; corner++) {
      vertices[corner] = indices ? indices[first + corner] : first + corner;
      heights[corner] = plane.heightOf(positions, vertices[corner]);
      zero += 0 * heights[corner];
    }
    // As in a draw, a vertex that is not finite drops its primitive.
    if (zero !== 0) continue;

    let count = 0;
    for (let corner = 0; corner < corners; corner++) {
      const isKept = heights[corner] < 0;
      if (isKept) {
        if (renumbered[vertices[corner]] === NONE) {
          renumbered[vertices[corner]] = sources.length;
          sources.push(vertices[corner]);
        }
        polygon[count++] = renumbered[vertices[corner]];
      }
      const next = (corner + 1) % corners;
      if (isKept === heights[next] < 0 || (corners === 2 && next === 0)) continue;
      // Always from below, so that the triangles on both sides of an edge get the very same point.
      const [below, above] = isKept ? [corner, next] : [next, corner];
      const share = heights[below] / (heights[below] - heights[above]);
      crossings.push({ vertex: sources.length, towards: vertices[above], share });
      polygon[count++] = sources.length;
      sources.push(vertices[below]);
    }
    for (let last = corners - 1; last < count; last++) {
      kept.push(polygon[0]);
      for (let corner = last - corners + 2; corner <= last; corner++) kept.push(polygon[corner]);
    }
  }

  const clipped = gatherVertices(shape, sources.view());
  for (const [name, size] of Object.entries(VERTEX_ARRAYS) as [VertexArray, number][]) {
    const [values, old] = [clipped[name], shape[name]];
    if (!values || !old) continue;
    for (const { vertex, towards, share } of crossings) {
      for (let part = 0; part < size; part++) {
        values[vertex * size + part] += share * (old[towards * size + part] - values[vertex * size + part]);
      }
    }
  }
  return { ...clipped, mode: shape.mode, indices: kept.view() };
}
