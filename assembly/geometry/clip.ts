// Clipping in homogeneous space (Sutherland and Hodgman, 1974). The guard band makes it rare, so it is scalar and in doubles, which
// keeps coordinates in the millions accurate.

import { MAX_CORNERS, Scratch } from '../scratch';
import { firstLane, floats } from '../simd/lanes';
import { addressOf, slice, structAt } from '../simd/slice';
import { Draw, Job, Pass, Winding } from '../state';
import { binTriangle } from './bin';
import { binLine } from './expand';
import { allocate } from './heap';
import { UNPROJECTED, Vertex } from './primitives';
import { Plane, toDepth, toScreen } from './project';
import { Positions } from './transform';

@unmanaged
export class Corner {
  x: f64;
  y: f64;
  z: f64;
  w: f64;
  /** How far it lies towards the original vertices b and c. */
  towardsB: f64;
  towardsC: f64;
}

function planesOf(vertex: Vertex): i32 {
  return vertex.x === UNPROJECTED ? vertex.y : 0;
}

export function needsClipping(a: Vertex, b: Vertex, c: Vertex): bool {
  return (planesOf(a) | planesOf(b) | planesOf(c)) !== 0;
}

/** Whether a vertex is invalid, or all are outside one plane. */
export function isRejected(a: Vertex, b: Vertex, c: Vertex): bool {
  const invalid = (planesOf(a) | planesOf(b) | planesOf(c)) & (1 << Plane.Invalid);
  return (invalid | (planesOf(a) & planesOf(b) & planesOf(c))) !== 0;
}

export function clipTriangle(pass: Pass, job: Job, a: Vertex, b: Vertex, c: Vertex): void {
  const draw = job.draw;
  let polygon = Scratch.polygons;
  let spare = polygon + MAX_CORNERS * offsetof<Corner>();
  loadCorner(pass, draw, a, 0, 0, structAt<Corner>(polygon, 0));
  loadCorner(pass, draw, b, 1, 0, structAt<Corner>(polygon, 1));
  loadCorner(pass, draw, c, 0, 1, structAt<Corner>(polygon, 2));
  let corners = 3;
  for (let plane = Plane.Near; plane <= Plane.Top; plane++) {
    corners = clipPolygon(draw, plane, polygon, corners, spare);
    const clipped = spare;
    spare = polygon;
    polygon = clipped;
  }
  if (corners < 3) return;

  const first = toVertices(pass, job, polygon, corners, a, b, c);
  if (!first) return;
  for (let i = 2; i < corners; i++) {
    const last = first + i * draw.vertexBytes;
    const middle = last - draw.vertexBytes;
    binTriangle(pass, job, changetype<Vertex>(first), changetype<Vertex>(middle), changetype<Vertex>(last));
  }
}

export function clipLine(pass: Pass, job: Job, from: Vertex, to: Vertex): void {
  const draw = job.draw;
  const start = structAt<Corner>(Scratch.polygons, 0);
  const end = structAt<Corner>(Scratch.polygons, 1);
  loadCorner(pass, draw, from, 0, 0, start);
  loadCorner(pass, draw, to, 1, 0, end);
  for (let plane = Plane.Near; plane <= Plane.Top; plane++) {
    const startInside = distance(draw, plane, start) >= 0;
    const endInside = distance(draw, plane, end) >= 0;
    if (!startInside && !endInside) return;
    if (!startInside) intersect(draw, plane, end, start, start);
    if (!endInside) intersect(draw, plane, start, end, end);
  }
  const ends = toVertices(pass, job, addressOf(start), 2, from, to, to);
  if (ends) binLine(pass, job, changetype<Vertex>(ends), changetype<Vertex>(ends + draw.vertexBytes));
}

/** The winding of a triangle, even one that reaches behind the eye: the sign of the determinant of x, y and w. Or 0. */
export function windingInSpace(pass: Pass, draw: Draw, first: Vertex, second: Vertex, third: Vertex): i32 {
  const a = structAt<Corner>(Scratch.polygons, 0);
  const b = structAt<Corner>(Scratch.polygons, 1);
  const c = structAt<Corner>(Scratch.polygons, 2);
  loadCorner(pass, draw, first, 0, 0, a);
  loadCorner(pass, draw, second, 1, 0, b);
  loadCorner(pass, draw, third, 0, 1, c);
  const volume = a.x * (b.y * c.w - c.y * b.w) + b.x * (c.y * a.w - a.y * c.w) + c.x * (a.y * b.w - b.y * a.w);
  return volume > 0 ? Winding.CounterClockwise : volume < 0 ? Winding.Clockwise : 0;
}

function loadCorner(pass: Pass, draw: Draw, vertex: Vertex, towardsB: f64, towardsC: f64, corner: Corner): void {
  const place = ((addressOf(vertex) - pass.vertices - draw.verticesOffset) as i32) / draw.vertexBytes;
  const four = structAt<Positions>(pass.vertices + draw.positionsOffset, place >> 2);
  const lane = slice<f32>(addressOf(four)).from(place & 3);
  corner.x = lane[0];
  corner.y = lane[4];
  corner.z = lane[8];
  corner.w = lane[12];
  corner.towardsB = towardsB;
  corner.towardsC = towardsC;
}

/** Not negative inside. */
function distance(draw: Draw, plane: Plane, corner: Corner): f64 {
  const sign: f64 = plane & 1 ? -1 : 1;
  if (plane <= Plane.Far) return corner.w + sign * corner.z;
  if (plane <= Plane.Right) return draw.guardX * corner.w + sign * corner.x;
  return draw.guardY * corner.w + sign * corner.y;
}

function clipPolygon(draw: Draw, plane: Plane, polygon: usize, corners: i32, result: usize): i32 {
  let kept = 0;
  for (let i = 0; i < corners && kept + 2 <= MAX_CORNERS; i++) {
    const current = structAt<Corner>(polygon, i);
    const next = structAt<Corner>(polygon, (i + 1) % corners);
    const inside = distance(draw, plane, current) >= 0;
    if (inside) memory.copy(addressOf(structAt<Corner>(result, kept++)), addressOf(current), offsetof<Corner>());
    if (inside === distance(draw, plane, next) >= 0) continue;
    intersect(draw, plane, inside ? current : next, inside ? next : current, structAt<Corner>(result, kept++));
  }
  return kept;
}

/** Always from the inside end, so that the two triangles that share an edge get the very same point. */
function intersect(draw: Draw, plane: Plane, inside: Corner, outside: Corner, result: Corner): void {
  const insideDistance = distance(draw, plane, inside);
  const share = insideDistance / (insideDistance - distance(draw, plane, outside));
  const from = slice<f64>(addressOf(inside));
  const to = slice<f64>(addressOf(outside));
  const fields = slice<f64>(addressOf(result));
  for (let i = 0; i < (offsetof<Corner>() as i32) / 8; i++) fields[i] = from[i] + share * (to[i] - from[i]);
}

/** Gives the address of a new Vertex for each corner, or 0 if there is no room or one cannot be projected. */
function toVertices(pass: Pass, job: Job, polygon: usize, corners: i32, a: Vertex, b: Vertex, c: Vertex): usize {
  const draw = job.draw;
  const first = allocate(pass, job, corners * draw.vertexBytes);
  if (!first) return 0;
  for (let i = 0; i < corners; i++) {
    const corner = structAt<Corner>(polygon, i);
    const vertex = changetype<Vertex>(first + i * draw.vertexBytes);
    if (!project(draw, corner, vertex)) return 0;
    for (let slot = 0; slot < draw.program.slots; slot++) {
      if (slot >= draw.program.flatStart) {
        store<i32>(vertex.slotAddress(slot), load<i32>(c.slotAddress(slot)));
        continue;
      }
      const atA: f64 = load<f32>(a.slotAddress(slot));
      const atB: f64 = load<f32>(b.slotAddress(slot));
      const atC: f64 = load<f32>(c.slotAddress(slot));
      store<f32>(vertex.slotAddress(slot), f32(atA + corner.towardsB * (atB - atA) + corner.towardsC * (atC - atA)));
    }
  }
  return first;
}

/** Rounding may have left the corner just outside a plane. */
function within(value: f64, limit: f32): v128 {
  return floats(max(-limit, min(f32(value), limit)));
}

function project(draw: Draw, corner: Corner, vertex: Vertex): bool {
  const w = f32(corner.w);
  const inverseW = f32(1) / w;
  vertex.x = firstLane(toScreen(draw.centreX, draw.halfWidth, within(corner.x, draw.guardX * w), floats(inverseW)));
  vertex.y = firstLane(toScreen(draw.centreY, -draw.halfHeight, within(corner.y, draw.guardY * w), floats(inverseW)));
  vertex.depth = f32x4.extract_lane(toDepth(draw.centreDepth, draw.halfDepth, within(corner.z, w), floats(w)), 0);
  vertex.inverseW = inverseW;
  return inverseW > 0 && inverseW < Infinity;
}
