import { constant, fromBottom, gl, indexed } from './gl.js';
import { createTexture } from './textures.js';

const BITS = { color: gl.COLOR_BUFFER_BIT, depth: gl.DEPTH_BUFFER_BIT, stencil: gl.STENCIL_BUFFER_BIT };

function copy(from, to, index, toIndex, ...parameters) {
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, from);
  gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, to);
  gl.readBuffer(gl.COLOR_ATTACHMENT0 + index);
  gl.drawBuffers([...Array(toIndex).fill(gl.NONE), gl.COLOR_ATTACHMENT0 + toIndex]);
  gl.blitFramebuffer(...parameters);
}

export function createRenderTarget({ samples = 1, cube, color = {}, depth = {}, stencil, ...size }) {
  const colors = color === false ? [] : [color].flat();
  const target = { colors: colors.map(({ texture }) => texture ?? {}), depth: depth.texture ?? {} };
  target.color = target.colors[0];
  const buffers = colors.map((options, i) => ({
    ...options,
    texture: target.colors[i],
    point: gl.COLOR_ATTACHMENT0 + i,
  }));
  const hasStencil = stencil ?? /stencil/.test(depth.format ?? depth.texture?.format);
  const depthPoint = hasStencil ? gl.DEPTH_STENCIL_ATTACHMENT : gl.DEPTH_ATTACHMENT;
  if (depth || stencil) buffers.push({ ...depth, texture: target.depth, point: depthPoint });
  const ownsAll = ![...colors, depth].some(({ texture }) => texture);

  function createBuffers(samples) {
    const framebuffer = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    for (const { texture, point } of buffers) {
      const buffer = gl.createRenderbuffer();
      gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
      gl.renderbufferStorageMultisample(gl.RENDERBUFFER, samples, texture.internal, target.width, target.height);
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, point, gl.RENDERBUFFER, buffer);
    }
    return framebuffer;
  }

  function createFace(face) {
    const resolved = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, resolved);
    for (const { texture, point, level = 0, layer = face } of buffers) texture.attach(point, level, layer);
    // Chromium garbles a resolve that goes straight into a cube's face.
    const chain = samples > 1 ? [createBuffers(samples), createBuffers(0), resolved] : [resolved];
    return { resolved, chain };
  }

  target.resize = (width, height) => {
    Object.assign(target, { width, height });
    const shape = { width, height, cube, wrap: 'clamp' };
    for (const [i, options] of colors.entries()) {
      const filter = options.format?.endsWith('i') ? 'nearest' : 'bilinear';
      if (!options.texture) Object.assign(target.colors[i], createTexture({ ...shape, filter, ...options }));
    }
    const format = hasStencil ? 'depth32fstencil8' : 'depth';
    if (!depth.texture) Object.assign(target.depth, createTexture({ ...shape, format, ...depth, mipFilter: 'none' }));
    target.faces = Array.from({ length: cube ? 6 : 1 }, (_, face) => createFace(face));
    for (const face of ownsAll ? target.faces.keys() : []) clear({ target, face, color: [0, 0, 0, 0] });
  };

  /** Runs `work` on a face, then brings the textures up to date. */
  target.change = (face, scissor, work) => {
    const { chain } = target.faces[face];
    const whole = fromBottom(target);
    gl.bindFramebuffer(gl.FRAMEBUFFER, chain[0]);
    gl.drawBuffers(colors.map((_, i) => gl.COLOR_ATTACHMENT0 + i));
    gl.enable(gl.SCISSOR_TEST);
    gl.scissor(...fromBottom(target, scissor));
    work();
    gl.disable(gl.SCISSOR_TEST);
    for (let step = 1; step < chain.length; step++) {
      const all = BITS.color | BITS.depth | BITS.stencil;
      for (const i of colors.keys()) copy(chain[step - 1], chain[step], i, i, ...whole, ...whole, all, gl.NEAREST);
    }
    for (const texture of target.colors) texture.changed();
  };

  const [{ texture, level = 0 }] = buffers;
  target.resize(size.width ?? texture.width >> level, size.height ?? texture.height >> level);
  return target;
}

export function setColorMask(mask = [true, true, true, true]) {
  const isEach = Array.isArray(mask[0]);
  gl.colorMask(...(isEach ? [true, true, true, true] : mask));
  for (const [i, each] of isEach ? mask.entries() : []) indexed.colorMaskiOES(i, ...each);
}

export function clear({ color = [0, 0, 0, 1], depth = 1, stencil = 0, scissor, target, face = 0, ...masks }) {
  target.change(face, scissor, () => {
    setColorMask(masks.colorMask);
    gl.depthMask(true);
    gl.stencilMask(masks.stencilMask ?? 255);
    for (const [i, { format }] of target.colors.entries()) {
      const value = color && typeof color[0] !== 'number' ? color[i] : color;
      if (value) gl[`clearBuffer${format.match(/u?i$/)?.[0] ?? 'f'}v`](gl.COLOR, i, value);
    }
    if (depth !== false) gl.clearBufferfv(gl.DEPTH, 0, [depth]);
    if (stencil !== false) gl.clearBufferiv(gl.STENCIL, 0, [stencil]);
  });
}

export function blit({ from, to, buffers = ['color'], filter = 'nearest', flipX, flipY, scissor }) {
  function corners({ target, rect }, mirrorX, mirrorY) {
    const [x, y, width, height] = fromBottom(target, rect);
    const [[x0, x1], [y0, y1]] = [
      mirrorX ? [x + width, x] : [x, x + width],
      mirrorY ? [y + height, y] : [y, y + height],
    ];
    return [x0, y0, x1, y1];
  }
  const [source, destination] = [from, to].map(({ target, face = 0 }) => target.faces[face].resolved);
  const bits = buffers.reduce((sum, name) => sum | BITS[name], 0);
  const rects = [...corners(from, flipX, flipY), ...corners(to)];
  to.target.change(to.face ?? 0, scissor, () =>
    copy(source, destination, from.index ?? 0, to.index ?? 0, ...rects, bits, constant(filter)),
  );
}
