// Lines and points become pairs of triangles on the screen, so the tiles know only triangles.

import { MAX_POINT_SIZE } from '../../src/core/shader-abi';
import { addressOf } from '../simd/slice';
import { Draw, Job, Pass } from '../state';
import { binUnculled } from './bin';
import { allocate } from './heap';
import { SUBPIXELS, Vertex } from './primitives';
import { pointSize } from './transform';

/** Makes corner `index` of the four at `corners` a copy of `source`, moved by (x, y). */
function placeCorner(draw: Draw, corners: usize, index: i32, source: Vertex, x: i32, y: i32): Vertex {
  const address = corners + index * draw.vertexBytes;
  for (let byte = 0; byte < draw.vertexBytes; byte += 16)
    v128.store(address + byte, v128.load(addressOf(source) + byte));
  const corner = changetype<Vertex>(address);
  corner.x += x;
  corner.y += y;
  return corner;
}

export function binLine(pass: Pass, job: Job, from: Vertex, to: Vertex): void {
  const draw = job.draw;
  const alongX = to.x - from.x;
  const alongY = to.y - from.y;
  if (alongX === 0 && alongY === 0) return;
  const halfWidth = (f64(draw.lineWidth) * SUBPIXELS) / 2;

  // With one sample a line is as thick as its width across its minor axis, so that it has one run of pixels in each
  // column or row. One that runs backwards is nudged, so that it too draws its first pixel and not its last.
  let acrossX = 0;
  let acrossY = 0;
  let nudgeX = 0;
  let nudgeY = 0;
  if (pass.samples > 1) {
    const scale = halfWidth / sqrt(f64(alongX) * f64(alongX) + f64(alongY) * f64(alongY));
    acrossX = i32(nearest(f64(-alongY) * scale));
    acrossY = i32(nearest(f64(alongX) * scale));
  } else if (abs(alongX) >= abs(alongY)) {
    acrossY = i32(nearest(halfWidth));
    nudgeX = i32(alongX < 0);
  } else {
    acrossX = i32(nearest(halfWidth));
    nudgeY = i32(alongY < 0);
  }

  const corners = allocate(pass, job, 4 * draw.vertexBytes);
  if (!corners) return;
  const startBefore = placeCorner(draw, corners, 0, from, nudgeX - acrossX, nudgeY - acrossY);
  const startAfter = placeCorner(draw, corners, 1, from, nudgeX + acrossX, nudgeY + acrossY);
  const endAfter = placeCorner(draw, corners, 2, to, nudgeX + acrossX, nudgeY + acrossY);
  const endBefore = placeCorner(draw, corners, 3, to, nudgeX - acrossX, nudgeY - acrossY);
  binUnculled(pass, job, startBefore, startAfter, endAfter);
  binUnculled(pass, job, startBefore, endAfter, endBefore);
}

function placePointCorner(draw: Draw, corners: usize, point: Vertex, half: i32, s: i32, t: i32): Vertex {
  const corner = placeCorner(draw, corners, s + 2 * t, point, s ? half : -half, t ? half : -half);
  const slot = draw.program.pointCoord;
  if (slot >= 0) {
    store<f32>(corner.slotAddress(slot), f32(s));
    store<f32>(corner.slotAddress(slot + 1), f32(t));
  }
  return corner;
}

export function binPoint(pass: Pass, job: Job, point: Vertex): void {
  const draw = job.draw;
  const size = pointSize(draw, point);
  const half = i32(nearest(((size > 1 ? min(size, f32(MAX_POINT_SIZE)) : 1) * f32(SUBPIXELS)) / 2));
  const corners = allocate(pass, job, 4 * draw.vertexBytes);
  if (!corners) return;
  const topLeft = placePointCorner(draw, corners, point, half, 0, 0);
  const bottomRight = placePointCorner(draw, corners, point, half, 1, 1);
  binUnculled(pass, job, topLeft, placePointCorner(draw, corners, point, half, 1, 0), bottomRight);
  binUnculled(pass, job, topLeft, bottomRight, placePointCorner(draw, corners, point, half, 0, 1));
}
