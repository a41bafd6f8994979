// Writes a DrawCall, or a clear, as the kernel's Draw. Each function is given the Draw's word and the first word that is
// free for what it points to, and gives the next free one.

import { type Clear, COMPARISONS, type DrawCall, type Rect } from '../../core/backend/index.js';
import { DRAW_DEPTH_FAR, DRAW_DEPTH_NEAR, DRAW_PACKS_COLOR, DRAW_WORDS } from '../../core/shader-abi.js';
import type { Attachments, Fill as FillOf } from './attachments.js';
import { BLENDER_WORDS, Blending } from './blending.js';
import type { WasmBuffer } from './buffer.js';
import type { Heap } from './heap.js';
import type { WasmView } from './images/index.js';
import { inputWords } from './inputs.js';
import {
  ATTACHMENTS,
  Blend,
  DEPTH_ATTACHMENT,
  Draw,
  Fill,
  Path,
  Primitive,
  STENCIL_ATTACHMENT,
  Winding,
} from './layout.generated.js';
import type { WasmProgram } from './program.js';
import type { WasmQuery } from './query.js';
import type { WasmGroup } from './sorted.js';
import { tintedLookupWords, writeTintedLookup } from './sprites.js';
import { STENCIL_FACE_WORDS, writeStencilFace } from './stencil.js';

const PRIMITIVES = {
  edges: Primitive.Edges,
  triangles: Primitive.Triangles,
  lines: Primitive.Lines,
  points: Primitive.Points,
} as const;
const BOTH_WINDINGS = Winding.Clockwise | Winding.CounterClockwise;
/** Pixels from the viewport's centre to the guard band, at most. */
const GUARD_PIXELS = 16384;

export const CLEAR_WORDS = (ATTACHMENTS * Fill.BYTES) / 4;

/** The size of a Vertex with its varyings; a point's size takes another vector. */
export function vertexBytes(call: DrawCall): number {
  return 16 + 4 * (call.program as WasmProgram).info.varyings.slots + (call.primitive === 'points' ? 16 : 0);
}

/** The most that a draw points to, but for its feedback. */
export function drawWords(program: WasmProgram): number {
  return (
    program.shaderWords +
    inputWords(program) +
    2 * STENCIL_FACE_WORDS +
    BLENDER_WORDS +
    tintedLookupWords(program.info.tintedLookup)
  );
}

/** The program, and all that its shaders read. */
export function writeShaderData(
  { ints, floats }: Heap,
  draw: number,
  first: number,
  call: DrawCall,
  serial: number,
): number {
  const program = call.program as WasmProgram;
  const { uniformWords, samplers, blocks, features, varyings } = program.info;
  const { uniforms } = call;
  program.usedIn = serial;
  for (let word = 0; word < uniformWords; word++) ints[first + word] = uniforms[word];

  let at = first + uniformWords;
  let needsLevels = !features.gradientsOnlyPickLevels;
  let shadowsNeedLevels = false;
  for (let sampler = 0; sampler < samplers.length; sampler++, at++) {
    const view = call.textures[sampler] as WasmView | undefined;
    ints[at] = view ? view.address : 0;
    if (!view) continue;
    view.prepare();
    view.usedIn = view.image.usedIn = serial;
    needsLevels ||= view.needsLevel;
    shadowsNeedLevels ||= view.needsLevel && samplers[sampler].shadow;
  }
  for (let block = 0; block < blocks.length; block++, at++) {
    const slice = call.blocks[block];
    if (slice)
      (slice.buffer as WasmBuffer).point(at, slice.offset, slice.offset, slice.offset + blocks[block].byteLength);
  }
  ints[at + DRAW_PACKS_COLOR] = 0;
  floats[at + DRAW_DEPTH_NEAR] = call.depthNear;
  floats[at + DRAW_DEPTH_FAR] = call.depthFar;

  const gradients = shadowsNeedLevels ? varyings.gradients : (varyings.gradientsWithoutShadows ?? varyings.gradients);
  ints[draw + Draw.program] = program.address;
  ints[draw + Draw.uniforms] = 4 * first;
  ints[draw + Draw.gradients] = needsLevels ? gradients : 0;
  ints[draw + Draw.captureCount] = 0;
  return at + DRAW_WORDS;
}

/** The largest power of two that the viewport's half can be multiplied by. */
function guardFactor(size: number): number {
  return 1 << (31 - Math.clz32((2 * GUARD_PIXELS) / size));
}

/** The kernel counts rows from the top. */
function writeScissor(ints: Int32Array, draw: number, scissor: Rect, height: number): void {
  ints[draw + Draw.left] = scissor.x;
  ints[draw + Draw.right] = scissor.x + scissor.width - 1;
  ints[draw + Draw.top] = height - scissor.y - scissor.height;
  ints[draw + Draw.bottom] = height - scissor.y - 1;
}

/** How its vertices become triangles in a framebuffer of some height. */
export function writeGeometry({ ints, floats }: Heap, draw: number, call: DrawCall, height: number): void {
  const { viewport, cull } = call;
  ints[draw + Draw.primitive] = PRIMITIVES[call.primitive];
  ints[draw + Draw.vertexBytes] = vertexBytes(call);
  ints[draw + Draw.centreX] = 256 * viewport.x + 128 * viewport.width;
  ints[draw + Draw.centreY] = 256 * (height - viewport.y) - 128 * viewport.height;
  floats[draw + Draw.halfWidth] = 128 * viewport.width;
  floats[draw + Draw.halfHeight] = 128 * viewport.height;
  floats[draw + Draw.centreDepth] = (call.depthFar + call.depthNear) / 2;
  floats[draw + Draw.halfDepth] = (call.depthFar - call.depthNear) / 2;
  floats[draw + Draw.guardX] = guardFactor(viewport.width);
  floats[draw + Draw.guardY] = guardFactor(viewport.height);
  writeScissor(ints, draw, call.scissor, height);

  const front = call.frontFace === 'ccw' ? Winding.CounterClockwise : Winding.Clockwise;
  ints[draw + Draw.frontWinding] = front;
  ints[draw + Draw.windings] =
    cull === 'none' ? BOTH_WINDINGS : cull === 'back' ? front : cull === 'front' ? BOTH_WINDINGS ^ front : 0;
  floats[draw + Draw.lineWidth] = call.lineWidth;
  ints[draw + Draw.hasBudget] = call.budget ? 1 : 0;
}

/** Which samples pass, and what that does to depth, stencil and the query. */
export function writeTests(
  { ints, floats }: Heap,
  draw: number,
  first: number,
  call: DrawCall,
  attachments: Attachments,
  serial: number,
): number {
  const { depthCompare, depthWrite, stencil } = call;
  const query = call.query as WasmQuery | undefined;
  ints[draw + Draw.depthCompare] = COMPARISONS[depthCompare];
  ints[draw + Draw.depthWrite] = depthWrite ? -1 : 0;
  floats[draw + Draw.depthSlopeBias] = call.depthSlopeBias;
  floats[draw + Draw.depthBias] = call.depthBias;
  ints[draw + Draw.sampleMask] = call.sampleMask;
  const hasAlpha = (call.program as WasmProgram).info.outputs[0]?.base === 'float';
  ints[draw + Draw.alphaToCoverage] = call.alphaToCoverage && hasAlpha ? 1 : 0;
  ints[draw + Draw.query] = query ? query.address : 0;
  ints[draw + Draw.stencil] = stencil ? 4 * first : 0;
  if (query) query.usedIn = query.writtenIn = serial;
  if (depthWrite) attachments.written |= 1 << DEPTH_ATTACHMENT;
  if (depthCompare !== 'always') attachments.read |= 1 << DEPTH_ATTACHMENT;
  if (!stencil) return first;

  const writes = [stencil.front, stencil.back].map((face, side) =>
    writeStencilFace(ints, first + side * STENCIL_FACE_WORDS, face),
  );
  attachments.read |= 1 << STENCIL_ATTACHMENT;
  if (writes.includes(true)) attachments.written |= 1 << STENCIL_ATTACHMENT;
  return first + 2 * STENCIL_FACE_WORDS;
}

/** What it does to the colours, and so its path. It comes after `writeShaderData`. */
export function writeColors(heap: Heap, draw: number, first: number, call: DrawCall, attachments: Attachments): number {
  const { ints } = heap;
  const program = call.program as WasmProgram;
  const group = call.group as WasmGroup | undefined;
  const colorMasks = call.colorMasks & program.colorMasks & attachments.channels;
  const blending = call.blend && colorMasks ? Blending.of(call.blend) : undefined;
  const writesOnlyBytes = attachments.takesPacked && colorMasks !== 0 && colorMasks >>> 4 === 0;
  // Coverage comes from the alpha before it is rounded.
  const packs = writesOnlyBytes && !call.alphaToCoverage && !group && (!blending || blending.packs);
  const blend =
    !blending || blending.blend === Blend.None ? Blend.None : packs || group ? blending.blend : Blend.General;
  const readsColor = colorMasks !== 0 && (blend !== Blend.None || colorMasks !== attachments.channels);
  attachments.writtenChannels |= colorMasks;
  ints[ints[draw + Draw.uniforms] / 4 + program.shaderWords - DRAW_WORDS + DRAW_PACKS_COLOR] = packs ? 1 : 0;
  ints[draw + Draw.colorMasks] = packs && blending ? colorMasks & blending.channels : colorMasks;
  ints[draw + Draw.writesColor] = colorMasks ? -1 : 0;
  ints[draw + Draw.readsColor] = readsColor ? -1 : 0;
  ints[draw + Draw.packsColor] = packs ? 1 : 0;
  ints[draw + Draw.blend] = blend;
  ints[draw + Draw.group] = group ? group.id : 0;
  ints[draw + Draw.path] = readsColor ? Path.Forward : pathOf(call, colorMasks !== 0);
  ints[draw + Draw.isCutOut] = !readsColor && !group && keepsNearest(call) ? 1 : 0;
  ints[draw + Draw.tintedLookup] = 0;
  if (!blending || blend === Blend.None) return first;

  const { tintedLookup } = program.info;
  const next = packs && tintedLookup ? writeTintedLookup(heap, draw, first, call, tintedLookup) : first;
  if (blend !== Blend.General) return next;
  ints[draw + Draw.blender] = 4 * next;
  ints.set(blending.blender(packs), next);
  return next + BLENDER_WORDS;
}

/** Whether its tests leave the nearest fragments, and no trace of any others. */
function keepsNearest({ program, depthWrite, depthCompare, stencil, query }: DrawCall): boolean {
  const { writesDepth } = (program as WasmProgram).info.features;
  return depthWrite && (depthCompare === 'less' || depthCompare === 'less-equal') && !writesDepth && !stencil && !query;
}

/** For a draw that replaces every colour, or writes none. */
function pathOf(call: DrawCall, writesColor: boolean): number {
  const { discards, writesDepth } = (call.program as WasmProgram).info.features;
  if (discards || writesDepth || call.alphaToCoverage || call.sampleMask !== 15) return Path.Forward;
  if (call.stencil || call.query) return Path.OpaqueStencil;
  if (!writesColor || !call.depthWrite || call.depthSlopeBias || call.depthBias) return Path.OpaqueAnyDepth;
  if (call.depthCompare === 'less') return Path.OpaqueLess;
  return call.depthCompare === 'less-equal' ? Path.OpaqueLessEqual : Path.OpaqueAnyDepth;
}

export function writeClear(
  { ints }: Heap,
  draw: number,
  first: number,
  clear: Clear,
  fills: FillOf[],
  attachments: Attachments,
): number {
  ints.fill(0, draw, draw + Draw.BYTES / 4);
  ints.fill(0, first, first + CLEAR_WORDS);
  for (const { index, value, mask } of fills) {
    ints.set(value, first + (index * Fill.BYTES) / 4 + Fill.value);
    ints.set(mask, first + (index * Fill.BYTES) / 4 + Fill.mask);
    attachments.written |= 1 << index;
  }
  ints[draw + Draw.path] = Path.Clear;
  ints[draw + Draw.uniforms] = 4 * first;
  ints[draw + Draw.primitiveCount] = ints[draw + Draw.instances] = 1;
  // Colours that wait to be shaded must not land on top of it.
  ints[draw + Draw.readsColor] = fills[0].index < DEPTH_ATTACHMENT ? -1 : 0;
  writeScissor(ints, draw, clear.scissor, clear.framebuffer.height);
  return first + CLEAR_WORDS;
}
