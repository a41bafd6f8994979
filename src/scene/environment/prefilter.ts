// Prepares a source of light for materials/environment.glsl.

import { CUBE_FACES } from '../../core/cube.js';
import type { LightSource } from './source.js';

/** In radians, about the width of GGX's lobe at roughness 0, ¼, ½, ¾ and 1: one for each level of the cube map. */
const LEVEL_BLURS = [0, 0.09, 0.3, 0.52, 0.68];
const BRIGHTEST_TEXEL = 64;
const IRRADIANCE_CUBE = { size: 16, blur: 0.09 };

export const ENVIRONMENT_DEFINES = {
  ENVIRONMENT: true,
  BRIGHTEST_TEXEL: BRIGHTEST_TEXEL.toFixed(1),
  ROUGHEST_LEVEL: (LEVEL_BLURS.length - 1).toFixed(1),
};

/** Fits light into a byte, with fine steps around 1: 8-bit textures are sampled several times faster than float ones. */
export function encodeLight(light: number): number {
  const kept = light < BRIGHTEST_TEXEL ? light : BRIGHTEST_TEXEL;
  return 255 * Math.sqrt(((1 + 1 / BRIGHTEST_TEXEL) * kept) / (1 + kept));
}

/** For each level, six faces. */
export function blurredCubes({ size, brightness, lightAlong }: LightSource): Uint8ClampedArray[][] {
  return LEVEL_BLURS.map((blur, level) => {
    const texels = encodeLights(lightAlong(cubeRays(size >> level), blur), brightness);
    const faceBytes = texels.length / 6;
    return CUBE_FACES.map((_, face) => texels.subarray(face * faceBytes, (face + 1) * faceBytes));
  });
}

function encodeLights(lights: Float32Array, brightness: number): Uint8ClampedArray {
  const texels = new Uint8ClampedArray(lights.length);
  for (let at = 0; at < lights.length; at++) texels[at] = encodeLight(lights[at] / brightness);
  return texels;
}

/** Four numbers for each texel of a cube, face after face: its direction, and its solid angle. */
function cubeRays(size: number): Float32Array {
  const front = new Float64Array(size * size * 4);
  for (let row = 0, at = 0; row < size; row++) {
    for (let column = 0; column < size; column++, at += 4) {
      const s = (2 * column + 1) / size - 1;
      const t = (2 * row + 1) / size - 1;
      const nearness = 1 / Math.sqrt(1 + s * s + t * t);
      front[at] = s * nearness;
      front[at + 1] = t * nearness;
      front[at + 2] = nearness;
      front[at + 3] = (4 * nearness * nearness * nearness) / (size * size);
    }
  }
  // Every face has the same numbers, in another order and with other signs.
  const rays = new Float32Array(6 * front.length);
  for (const [face, { x, y, out }] of CUBE_FACES.entries()) {
    const turned = rays.subarray(face * front.length);
    for (const [part, direction] of [x, y, out].entries()) {
      const axis = direction.findIndex(Boolean);
      copyPart(turned, axis, front, part, direction[axis]);
    }
    copyPart(turned, 3, front, 3, 1);
  }
  return rays;
}

function copyPart(target: Float32Array, to: number, source: Float64Array, from: number, sign: number): void {
  for (let at = 0; at < source.length; at += 4) target[at + to] = sign * source[at + from];
}

/**
 * The three matrices that give the light on a matte surface from its normal. Up to the second band of spherical
 * harmonics, max(c, 0) is 3/32 + c/2 + 15c²/32, and with c = normal · ray that multiplies out to a quadratic.
 */
export function irradianceOf({ lightAlong }: LightSource): Float32Array[] {
  const [linear, squares, products] = [0, 1, 2].map(() => new Float32Array(9));
  const rays = cubeRays(IRRADIANCE_CUBE.size);
  const lights = lightAlong(rays, IRRADIANCE_CUBE.blur);
  for (let at = 0; at < rays.length; at += 4) {
    for (let axis = 0; axis < 3; axis++) {
      const own = rays[at + axis];
      const next = rays[at + ((axis + 1) % 3)];
      for (let channel = 0; channel < 3; channel++) {
        const light = (lights[at + channel] * rays[at + 3]) / Math.PI;
        linear[axis * 3 + channel] += (light * own) / 2;
        squares[axis * 3 + channel] += light * (3 / 32 + (15 / 32) * own * own);
        products[axis * 3 + channel] += light * (15 / 16) * own * next;
      }
    }
  }
  return [linear, squares, products];
}
