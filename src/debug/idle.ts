// A traced build keeps lines that the real program drops as useless, so it may read an attribute, a texture or a block
// that the back end was not given. It gets what the caller gave, and otherwise zeros.

import { JsImage } from '../backend/js/image.js';
import { viewOf } from '../backend/js/sampler.js';
import type { DrawCall, TextureView, VertexInput } from '../core/backend/index.js';
import type { ProgramInterface } from '../core/program.js';
import type { Geometry } from '../pipeline/geometry.js';
import type { Program } from '../pipeline/program.js';
import type { RenderTarget } from '../pipeline/render-target.js';
import { defaultSampling, viewOptionsOf } from '../pipeline/sampling.js';
import { Texture } from '../pipeline/texture.js';
import { UniformBinder, type Uniforms } from '../pipeline/uniforms.js';

const ZEROS: VertexInput = {
  buffer: undefined,
  offset: 0,
  stride: 0,
  type: 'float32',
  size: 4,
  as: 'float',
  divisor: 0,
  constant: new Int32Array(4),
};

export function idleInputs(call: DrawCall, layout: ProgramInterface, geometry: Geometry): DrawCall['inputs'] {
  if (layout.attributes.every(({ location }) => call.inputs[location])) return call.inputs;
  const given = geometry.bind({ ...layout, attributes: layout.attributes.filter((info) => geometry.has(info)) });
  const length = Math.max(...layout.attributes.map(({ location, columns }) => location + columns));
  return Array.from({ length }, (_, location) => given[location] ?? ZEROS);
}

function blankTexture(): TextureView {
  const format = { layout: 'byte4', channels: 4, half: false } as const;
  const image = new JsImage({
    kind: '2d',
    width: 1,
    height: 1,
    layers: 1,
    levels: 1,
    samples: 1,
    format,
    sampled: true,
  });
  return viewOf(image, viewOptionsOf(defaultSampling('nearest', 'clamp'), 1));
}

export function idleTextures(
  call: DrawCall,
  layout: ProgramInterface,
  uniforms: Uniforms,
  target: RenderTarget,
): DrawCall['textures'] {
  return layout.samplers.map(({ name, kind, used }, index) => {
    if (!used || call.textures[index]) return call.textures[index];
    const given = uniforms[name];
    const fits = given instanceof Texture && given.device === target.device && !given.isDisposed && given.kind === kind;
    // Sampling the target's own depth could move it to another image, in the middle of the draw.
    return fits && given.storage !== target.attachments.depth?.storage ? given.view() : blankTexture();
  });
}

const blockBinders = new WeakMap<Program, UniformBinder>();

export function idleBlocks(
  call: DrawCall,
  layout: ProgramInterface,
  uniforms: Uniforms,
  program: Program,
): DrawCall['blocks'] {
  if (layout.blocks.every(({ used }, index) => !used || call.blocks[index])) return call.blocks;
  const samplers = layout.samplers.map((info) => ({ ...info, used: false }));
  const binder = blockBinders.get(program) ?? new UniformBinder(program.resources, { ...layout, samplers });
  blockBinders.set(program, binder);
  binder.bind(uniforms);
  return binder.slices;
}
