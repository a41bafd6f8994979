import { JsBuffer } from '../backend/js/memory.js';
import { JsTexture } from '../backend/js/texture.js';
import { type BackendTexture, type DrawCall, ELEMENTS_PER_PRIMITIVE, type WordBuffer } from '../core/backend/index.js';
import type { ProgramInterface } from '../core/program.js';
import type { Geometry } from '../pipeline/geometry.js';
import { describeTexture } from '../pipeline/sampling.js';
import { Texture } from '../pipeline/texture.js';
import type { Uniforms } from '../pipeline/uniforms.js';

const BLANK = new JsTexture(
  describeTexture({ width: 1, height: 1, faces: 1, format: 'rgba8' }, {}, 'nearest', 'clamp'),
);

/**
 * Gives the TypeScript back end a draw's resources: textures as they are, and copies of the kernel's buffers.
 *
 * A traced `layout` keeps lines that the real program drops as useless, so it may read an attribute or a texture that the
 * draw was not obliged to have. Those read as zeros.
 */
export function mirrorResources(
  call: DrawCall,
  layout: ProgramInterface,
  geometry: Geometry,
  uniforms: Uniforms | undefined,
): Pick<DrawCall, 'attributes' | 'indices' | 'textures'> {
  const sources = geometry.bind({ ...layout, attributes: layout.attributes.filter(({ name }) => geometry.has(name)) });
  const elements = call.primitiveCount * ELEMENTS_PER_PRIMITIVE[call.primitive];
  return {
    attributes: sources.map(({ buffer, constant, divisor }) => ({
      buffer: divisor
        ? mirrorBuffer(buffer, 0, Math.ceil(call.instances / divisor))
        : mirrorBuffer(buffer, call.firstVertex, call.vertexCount),
      constant,
      divisor,
    })),
    indices: mirrorBuffer(call.indices, call.firstElement, elements),
    textures: layout.samplers.map(({ name, used }, index) =>
      used ? (call.textures[index] ?? givenTexture(uniforms?.[name], geometry) ?? BLANK) : undefined,
    ),
  };
}

function givenTexture(value: unknown, { holdings: { device } }: Geometry): BackendTexture | undefined {
  const isUsable = value instanceof Texture && value.holdings.device === device && !value.holdings.disposed;
  return isUsable ? value.prepare() : undefined;
}

/** A copy holds only the `count` words from `first`, in their places. */
function mirrorBuffer(buffer: WordBuffer | undefined, first: number, count: number): JsBuffer | undefined {
  if (!buffer || buffer instanceof JsBuffer) return buffer;
  const copy = new JsBuffer(first + count);
  buffer.read(first, new Uint32Array(copy.words.buffer, 4 * first, count));
  return copy;
}
