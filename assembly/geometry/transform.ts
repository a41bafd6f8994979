// The vertex stage: feeds the vertex shader, and turns its rows into Vertex records.

import {
  BATCH_VECTORS,
  ROW_INSTANCE_ID,
  ROW_POINT_SIZE,
  ROW_POSITION,
  ROW_VARYINGS,
  ROW_VERTEX_ID,
} from '../../src/core/shader-abi';
import { row } from '../scratch';
import { runShader } from '../shader';
import { floats, ints, storeTransposed } from '../simd/lanes';
import { addressOf, fillVectors, structAt } from '../simd/slice';
import { Draw, Job, Pass, Primitive } from '../state';
import { captureOutputs, fetchInputs } from './fetch';
import { UNPROJECTED, Vertex } from './primitives';
import { isWellInside, outsidePlanes, toDepth, toScreen } from './project';

/** The clip-space positions of four vertices, kept for the clipper. */
@unmanaged
export class Positions {
  x: v128;
  y: v128;
  z: v128;
  w: v128;
}

/** Each instance's vertices start a new vector. */
export function verticesPerInstance(draw: Draw): i32 {
  return (draw.vertexCount + 3) & ~3;
}

/** A point's size follows its varyings. */
export function pointSize(draw: Draw, point: Vertex): f32 {
  return draw.program.writesPointSize ? load<f32>(point.slotAddress(draw.program.slots)) : 1;
}

export function shadeVertices(pass: Pass, job: Job): void {
  const draw = job.draw;
  const perInstance = verticesPerInstance(draw);
  const end = job.first + job.count;
  for (let place = job.first; place < end; ) {
    const vertex = place % perInstance;
    const count = min(BATCH_VECTORS * 4, min(perInstance - vertex, end - place));
    const vectors = count >> 2;
    const real = min(count, draw.vertexCount - vertex);
    const instance = draw.firstInstance + place / perInstance;
    fetchInputs(draw, draw.firstVertex + vertex, real, instance);
    fillIds(draw, draw.firstVertex + vertex, instance, vectors);
    runShader(pass, draw.program.vertexShader, draw, vectors);

    if (draw.captureCount > 0) captureOutputs(draw, vertex, real, instance);
    else {
      const records = pass.vertices + draw.verticesOffset + place * draw.vertexBytes;
      storePositions(draw, records, pass.vertices + draw.positionsOffset + place * 16, vectors);
      storeVaryings(draw, records, vectors);
    }
    place += count;
  }
}

function fillIds(draw: Draw, firstVertex: i32, instance: i32, vectors: i32): void {
  const program = draw.program;
  if (program.readsInstanceId) fillVectors(addressOf(row(ROW_INSTANCE_ID)), vectors, ints(instance));
  if (!program.readsVertexId) return;
  const lastVertex = ints(draw.firstVertex + draw.vertexCount - 1);
  for (let i = 0; i < vectors; i++) {
    row(ROW_VERTEX_ID)[i] = i32x4.min_s(i32x4.add(ints(firstVertex + 4 * i), i32x4(0, 1, 2, 3)), lastVertex);
  }
}

function storePositions(draw: Draw, records: usize, positions: usize, vectors: i32): void {
  const stride = draw.vertexBytes;
  const output = row(ROW_POSITION);
  const centreX = draw.centreX;
  const centreY = draw.centreY;
  const centreDepth = draw.centreDepth;
  const halfWidth = draw.halfWidth;
  const halfHeight = draw.halfHeight;
  const halfDepth = draw.halfDepth;
  const guardX = draw.guardX;
  const guardY = draw.guardY;
  for (let i = 0; i < vectors; i++) {
    const x = output[i];
    const y = output[i + BATCH_VECTORS];
    const z = output[i + 2 * BATCH_VECTORS];
    const w = output[i + 3 * BATCH_VECTORS];
    const kept = structAt<Positions>(positions, i);
    kept.x = x;
    kept.y = y;
    kept.z = z;
    kept.w = w;

    const inverseW = f32x4.div(floats(1), w);
    let snappedX = toScreen(centreX, halfWidth, x, inverseW);
    let snappedY = toScreen(centreY, -halfHeight, y, inverseW);
    if (!i32x4.all_true(isWellInside(guardX, guardY, x, y, z, w, inverseW))) {
      const planes = outsidePlanes(draw, x, y, z, w, inverseW);
      const inside = i32x4.eq(planes, ints(0));
      snappedX = v128.bitselect(snappedX, ints(UNPROJECTED), inside);
      snappedY = v128.bitselect(snappedY, planes, inside);
    }
    storeTransposed(
      records + 4 * i * stride,
      stride,
      snappedX,
      snappedY,
      toDepth(centreDepth, halfDepth, z, w),
      inverseW,
    );
  }
}

function storeVaryings(draw: Draw, records: usize, vectors: i32): void {
  const first = changetype<Vertex>(records);
  const slots = draw.program.slots;
  for (let slot = 0; slot < slots; slot += 4) {
    storeFourRows(ROW_VARYINGS + slot, first.slotAddress(slot), draw.vertexBytes, vectors);
  }
  if (draw.primitive === Primitive.Points) {
    storeFourRows(ROW_POINT_SIZE, first.slotAddress(slots), draw.vertexBytes, vectors);
  }
}

function storeFourRows(firstRow: i32, destination: usize, stride: i32, vectors: i32): void {
  const rows = row(firstRow);
  for (let i = 0; i < vectors; i++) {
    const next = BATCH_VECTORS;
    storeTransposed(
      destination + 4 * i * stride,
      stride,
      rows[i],
      rows[i + next],
      rows[i + 2 * next],
      rows[i + 3 * next],
    );
  }
}
