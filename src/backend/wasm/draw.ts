// Writes a DrawCall as the kernel's Draw.

import type { DrawCall } from '../../core/backend/index.js';
import type { ProgramInterface } from '../../core/program.js';
import type { WasmBuffer } from './buffer.js';
import type { Heap } from './heap.js';
import { Attribute, Blend, Draw, Path, Primitive, Winding } from './layout.generated.js';
import { ORDERINGS } from './orderings.js';
import type { Part } from './parts.js';
import type { WasmProgram } from './program.js';
import type { WasmTexture } from './texture.js';

const PRIMITIVES = {
  edges: Primitive.Edges,
  triangles: Primitive.Triangles,
  lines: Primitive.Lines,
  points: Primitive.Points,
} as const;
const BLENDS = {
  none: Blend.None,
  alpha: Blend.Alpha,
  premultiplied: Blend.Premultiplied,
  additive: Blend.Additive,
} as const;
const BOTH_WINDINGS = Winding.Clockwise | Winding.CounterClockwise;
/** Pixels from the viewport's centre to the guard band, at most. */
const GUARD_PIXELS = 16384;

/** The size of a Vertex with its varyings; a point's size takes another vector. */
export function vertexBytes(call: DrawCall): number {
  return 16 + 4 * (call.program as WasmProgram).info.varyings.slots + (call.primitive === 'points' ? 16 : 0);
}

/** The size of what a draw points to: its uniforms, textures and attributes. */
export function drawDataBytes(info: ProgramInterface): number {
  return 4 * (info.uniformWords + info.samplers.length) + Attribute.BYTES * info.attributeSlots;
}

/** The largest power of two that the viewport's half can be multiplied by. */
function guardFactor(size: number): number {
  return 1 << (31 - Math.clz32((2 * GUARD_PIXELS) / size));
}

function choosePath(call: DrawCall, { features }: ProgramInterface, colorMask: number): number {
  const replacesColor = colorMask === 0 || (colorMask === 15 && call.blend === 'none');
  if (features.discards || features.writesDepth || !replacesColor) return Path.Forward;
  const plainDepth = call.depthCompare === 'less' && call.depthWrite && !call.depthSlopeBias && !call.depthBias;
  return plainDepth && colorMask ? Path.Opaque : Path.OpaqueAnyDepth;
}

/** A bit for each channel becomes a byte. */
function byteMask(bits: number): number {
  return Math.imul((bits * 0x00204081) & 0x01010101, 255);
}

/** Fills the Draw at word `at`, all but its place in the pass, and writes its data from word `data` on. */
export function writeDraw(heap: Heap, at: number, data: number, call: DrawCall, part: Part, serial: number): void {
  const { ints, floats } = heap;
  const program = call.program as WasmProgram;
  const indices = call.indices as WasmBuffer | undefined;
  const { info } = program;
  const { viewport, scissor } = call;
  program.usedIn = serial;
  if (indices) indices.usedIn = serial;

  const needsLevels = writeUniforms(ints, data, call, info, serial);
  const attributes = data + info.uniformWords + info.samplers.length;
  writeAttributes(ints, attributes, call, info, serial);
  ints[at + Draw.program] = program.address;
  ints[at + Draw.uniforms] = 4 * data;
  ints[at + Draw.attributes] = 4 * attributes;
  ints[at + Draw.gradients] = needsLevels || !info.features.gradientsOnlyPickLevels ? info.varyings.gradients : 0;

  ints[at + Draw.primitive] = PRIMITIVES[call.primitive];
  ints[at + Draw.indices] = indices ? indices.address + 4 * part.firstElement : 0;
  ints[at + Draw.primitiveCount] = part.primitiveCount;
  ints[at + Draw.firstVertex] = indices ? part.firstVertex : part.firstElement;
  ints[at + Draw.vertexCount] = indices ? part.vertexCount : part.firstVertex + part.vertexCount - part.firstElement;
  ints[at + Draw.firstInstance] = part.firstInstance ?? 0;
  ints[at + Draw.vertexBytes] = vertexBytes(call);

  ints[at + Draw.centreX] = 256 * viewport.x + 128 * viewport.width;
  ints[at + Draw.centreY] = 256 * viewport.y + 128 * viewport.height;
  floats[at + Draw.halfWidth] = 128 * viewport.width;
  floats[at + Draw.halfHeight] = 128 * viewport.height;
  floats[at + Draw.guardX] = guardFactor(viewport.width);
  floats[at + Draw.guardY] = guardFactor(viewport.height);
  ints[at + Draw.left] = scissor.x;
  ints[at + Draw.top] = scissor.y;
  ints[at + Draw.right] = scissor.x + scissor.width - 1;
  ints[at + Draw.bottom] = scissor.y + scissor.height - 1;

  const front = call.frontFace === 'ccw' ? Winding.CounterClockwise : Winding.Clockwise;
  ints[at + Draw.frontWinding] = front;
  ints[at + Draw.windings] =
    call.cull === 'none' ? BOTH_WINDINGS : call.cull === 'back' ? front : BOTH_WINDINGS ^ front;
  floats[at + Draw.lineWidth] = call.lineWidth;

  const colorMask = info.features.writesColor ? call.colorMask : 0;
  ints[at + Draw.path] = choosePath(call, info, colorMask);
  ints[at + Draw.depthCompare] = ORDERINGS[call.depthCompare];
  ints[at + Draw.depthWrite] = call.depthWrite ? -1 : 0;
  floats[at + Draw.depthSlopeBias] = call.depthSlopeBias;
  floats[at + Draw.depthBias] = call.depthBias;
  ints[at + Draw.blend] = BLENDS[call.blend];
  ints[at + Draw.colorMask] = byteMask(colorMask);
}

/** Tells whether any of the textures needs a level of detail. */
function writeUniforms(ints: Int32Array, at: number, call: DrawCall, info: ProgramInterface, serial: number): boolean {
  const { uniforms, textures } = call;
  for (let word = 0; word < info.uniformWords; word++) ints[at + word] = uniforms[word];
  let needsLevels = false;
  for (let sampler = 0; sampler < info.samplers.length; sampler++) {
    const texture = textures[sampler] as WasmTexture | undefined;
    ints[at + info.uniformWords + sampler] = texture?.address ?? 0;
    if (!texture) continue;
    texture.usedIn = serial;
    needsLevels ||= texture.needsLevel;
  }
  return needsLevels;
}

function writeAttributes(
  ints: Int32Array,
  first: number,
  call: DrawCall,
  info: ProgramInterface,
  serial: number,
): void {
  for (let slot = 0, at = first; slot < info.attributeSlots; slot++, at += Attribute.BYTES / 4) {
    const source = call.attributes[slot];
    const buffer = source.buffer as WasmBuffer | undefined;
    if (buffer) buffer.usedIn = serial;
    ints[at + Attribute.words] = buffer?.address ?? 0;
    ints[at + Attribute.constant] = source.constant;
    ints[at + Attribute.divisor] = source.divisor;
  }
}
