// Prepares a source of light for materials/environment.glsl.

import { CUBE_FACES } from '../../core/cube.js';
import { linearToSrgb } from '../../core/srgb.js';
import type { LightSource } from './source.js';

/** The sharpest level of a cube this wide serves a mirror. A smaller cube starts at a rougher level. */
export const FULL_CUBE = 128;
/** Each level of a full cube holds GGX's lobe at one roughness. environment.glsl has the inverse of this table. */
const LEVEL_ROUGHNESS = [0, 0.124, 0.264, 0.429, 0.639, 1];
/** A narrow lobe has long tails, and is about this sum of bell curves. Their deviations are in units of roughness². */
const BELL_CURVES = [
  { weight: 0.45, deviation: 1.15 },
  { weight: 0.4, deviation: 2.1 },
  { weight: 0.15, deviation: 3.8 },
];
/** Wider lobes are summed exactly, over a coarse cube. */
const WIDEST_NARROW_LOBE = 0.5;
const LOBE_STEPS = 256;
const BRIGHTEST_TEXEL = 64;

type Lobe = (cosine: number) => number;

/** Rays as `cubeRays` gives them, and the light along each. */
export interface LightSamples {
  size: number;
  rays: Float32Array;
  lights: Float32Array;
}

const firstLevelOf = (size: number) => Math.floor(Math.log2(FULL_CUBE / size));

export function environmentDefines({ size }: LightSource) {
  return { ENVIRONMENT: true, BRIGHTEST_TEXEL: BRIGHTEST_TEXEL.toFixed(1), FIRST_LEVEL: firstLevelOf(size).toFixed(1) };
}

export function coarseSamples({ size, lightAlong }: LightSource): LightSamples {
  const coarse = Math.round(1.4 * Math.sqrt(size));
  const rays = cubeRays(coarse);
  // Half a texel's blur lets no small lamp slip between the rays.
  return { size: coarse, rays, lights: lightAlong(rays, 0.8 / coarse) };
}

/** Fits light into a byte, with fine steps around 1: 8-bit textures are sampled several times faster than float ones. */
export function encodeLight(light: number): number {
  const kept = light < BRIGHTEST_TEXEL ? light : BRIGHTEST_TEXEL;
  return 255 * Math.sqrt(((1 + 1 / BRIGHTEST_TEXEL) * kept) / (1 + kept));
}

/** For each level, six faces. */
export function blurredCubes(source: LightSource, coarse: LightSamples): Uint8ClampedArray[][] {
  return LEVEL_ROUGHNESS.slice(firstLevelOf(source.size)).map((roughness, level) => {
    const rays = cubeRays(source.size >> level);
    const alpha = level === 0 ? 0 : roughness * roughness;
    const lights =
      roughness > WIDEST_NARROW_LOBE ? wideLobes(coarse, rays, ggxLobe(alpha)) : narrowLobes(source, rays, alpha);
    return facesOf(encodeLights(lights, source.brightness));
  });
}

function narrowLobes({ lightAlong }: LightSource, rays: Float32Array, alpha: number): Float32Array {
  if (alpha === 0) return lightAlong(rays, 0);
  const sums = new Float32Array(rays.length);
  for (const { weight, deviation } of BELL_CURVES) {
    const lights = lightAlong(rays, deviation * alpha);
    for (let at = 0; at < sums.length; at++) sums[at] += weight * lights[at];
  }
  return sums;
}

/** GGX's lobe for a surface that is seen head-on, by the cosine of the angle from its axis. */
function ggxLobe(alpha: number): Lobe {
  const alphaSquared = alpha * alpha;
  return (cosine) => {
    const spread = 1 + ((alphaSquared - 1) * (1 + cosine)) / 2;
    return cosine / (spread * spread * (cosine + Math.sqrt(alphaSquared + (1 - alphaSquared) * cosine * cosine)));
  };
}

/** The mean light in a lobe around each axis. */
function wideLobes({ rays, lights }: LightSamples, axes: Float32Array, lobe: Lobe): Float32Array {
  const weights = Float32Array.from({ length: LOBE_STEPS + 1 }, (_, step) => lobe((step + 0.5) / LOBE_STEPS));
  const means = new Float32Array(axes.length);
  for (let axis = 0; axis < axes.length; axis += 4) {
    const x = axes[axis];
    const y = axes[axis + 1];
    const z = axes[axis + 2];
    let red = 0;
    let green = 0;
    let blue = 0;
    let total = 0;
    for (let at = 0; at < rays.length; at += 4) {
      const cosine = x * rays[at] + y * rays[at + 1] + z * rays[at + 2];
      if (cosine <= 0) continue;
      const weight = rays[at + 3] * weights[(cosine * LOBE_STEPS) | 0];
      red += weight * lights[at];
      green += weight * lights[at + 1];
      blue += weight * lights[at + 2];
      total += weight;
    }
    means[axis] = red / total;
    means[axis + 1] = green / total;
    means[axis + 2] = blue / total;
  }
  return means;
}

/** The light on a matte surface, by its normal: six faces in sRGB, as shares of `scale`. */
export function irradianceCube(coarse: LightSamples): { size: number; faces: Uint8ClampedArray[]; scale: number } {
  // Odd, so that a face along an axis, as most flat ones are, needs no interpolation.
  const size = (0.7 * coarse.size) | 1;
  const lights = wideLobes(coarse, cubeRays(size), (cosine) => cosine);
  const scale = Math.max(...lights) || 1;
  return { size, faces: facesOf(Uint8ClampedArray.from(lights, (light) => 255 * linearToSrgb(light / scale))), scale };
}

function facesOf(texels: Uint8ClampedArray): Uint8ClampedArray[] {
  const faceBytes = texels.length / 6;
  return CUBE_FACES.map((_, face) => texels.subarray(face * faceBytes, (face + 1) * faceBytes));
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
