import { ArgumentError, LimitError } from '../../core/errors.js';
import { invalid } from '../../core/validate.js';
import { AmbientLight, DirectionalLight, type Light, PointLight, SpotLight } from '../light.js';
import type { Defines, Uniforms } from '../materials/material.js';
import {
  checkNumbers,
  column,
  DEGREE,
  inverse,
  type Matrix,
  multiply,
  normalized,
  scaled,
  type Vec2,
  type Vec3,
} from '../math.js';
import type { Placed } from '../node.js';
import type { Sky } from '../occlusion/sky.js';
import type { ShadowMap } from './shadow-maps.js';
import type { EnvironmentLight } from './surroundings.js';

/** Besides ambient ones. Every fragment pays for every light. */
const MAX_LIGHTS = 128;
/** Each takes a pass over the scene, and a sampler. */
const MAX_SHADOWS = 8;

export interface Lighting {
  defines: Defines;
  uniforms: Uniforms;
}

export interface Sources {
  /** In world space. */
  lights: Placed<Light>[];
  /** The default lights, if they are used. */
  rig: Placed<Light>[];
  /** Multiplies a light's intensity. */
  dimming: ((light: Light) => number) | undefined;
  environment: EnvironmentLight | undefined;
  /** Without it, nothing casts shadows. */
  shadowOf: ((light: Placed<Light>) => ShadowMap) | undefined;
  /** Without it, nothing blocks the light from all around. */
  occlusionOf: ((sky: Sky) => Uniforms | undefined) | undefined;
}

/** What lights.glsl, environment.glsl and shadows.glsl need to know. */
export function gatherLighting(sources: Sources, view: Matrix): Lighting {
  const { rig, dimming, environment, shadowOf, occlusionOf } = sources;
  const all = [...sources.lights, ...rig];
  const ambient = all.filter(({ node }) => node instanceof AmbientLight).map(({ node }) => radiance(node));
  const lights = all.filter(({ node }) => !(node instanceof AmbientLight));
  if (lights.length > MAX_LIGHTS) {
    throw new LimitError(`the scene has ${lights.length} lights, and the limit is ${MAX_LIGHTS}`);
  }
  if (environment?.key) lights.push(environment.key);
  lights.sort((a, b) => rank(a) - rank(b));

  const countBelow = (kind: number) => lights.filter((light) => rank(light) < kind).length;
  const listOf = (values: (node: Light, matrix: Matrix) => readonly number[]) =>
    Float32Array.from(lights.flatMap(({ node, matrix }) => values(node, multiply(view, matrix))));
  const uniforms = {
    ambientLight: Float32Array.from([0, 1, 2], (channel) => ambient.reduce((sum, light) => sum + light[channel], 0)),
    lightColors: listOf((node) => scaled(radiance(node), dimming?.(node) ?? 1)),
    lightAxes: listOf((_, matrix) => normalized(column(matrix, 2))),
    lightPositions: listOf((node, matrix) => [...column(matrix, 3), rangeOf(node) ** -2]),
    lightCones: listOf((node) => (node instanceof SpotLight ? cone(node) : [0, 1])),
  };
  const shadows = shadowOf && gatherShadows(lights, shadowOf, view);

  const keys = lights.filter((light) => light === environment?.key || rig.includes(light));
  const hasSky = environment !== undefined || keys.length + ambient.length > 0;
  const sky: Sky = {
    ambient: [...uniforms.ambientLight] as unknown as Vec3,
    lightsAlong: environment?.lightsAlong,
    keys: keys.map(({ node, matrix }) => ({
      toLight: normalized(column(multiply(view, matrix), 2)),
      color: radiance(node),
    })),
  };
  const occlusion = hasSky ? occlusionOf?.(sky) : undefined;
  const isShaded = (light: Placed<Light>, index: number) =>
    keys.includes(light) && !shadows?.uniforms[`shadowMap${index}`];
  const lightsShaded = Float32Array.from(lights, (light, index) => Number(isShaded(light, index)));
  return {
    defines: {
      LIGHTS: lights.length,
      FIRST_POINT_LIGHT: countBelow(POINT),
      FIRST_SPOT_LIGHT: countBelow(SPOT),
      OCCLUSION: occlusion !== undefined,
      ...environment?.defines,
      ...shadows?.defines,
    },
    uniforms: { ...uniforms, lightsShaded, ...occlusion, ...environment?.uniforms, ...shadows?.uniforms },
  };
}

function gatherShadows(lights: Placed<Light>[], shadowOf: (light: Placed<Light>) => ShadowMap, view: Matrix): Lighting {
  const casting = lights.filter(({ node }) => node.castShadow).slice(0, MAX_SHADOWS);
  const uniforms: Uniforms = {};
  const calls = casting.map((light) => {
    const index = lights.indexOf(light);
    const { target, cube, worldToMap, fit } = shadowOf(light);
    uniforms[`shadowMap${index}`] = target.depth;
    uniforms[`shadowMatrix${index}`] = Float32Array.from(multiply(worldToMap, inverse(view)));
    uniforms[`shadowFit${index}`] = Float32Array.from(fit);
    if (!cube) uniforms.shadowTexel = 1 / target.width;
    return cube ? `EACH(${index}, cubeShadow, samplerCubeShadow)` : `EACH(${index}, flatShadow, sampler2DShadow)`;
  });
  return { defines: { 'SHADOWS(EACH)': calls.length > 0 && calls.join(' ') }, uniforms };
}

const [DIRECTIONAL, POINT, SPOT] = [0, 1, 2];

function rank({ node }: Placed<Light>): number {
  if (node instanceof SpotLight) return SPOT;
  return node instanceof DirectionalLight ? DIRECTIONAL : POINT;
}

function radiance({ name, color, intensity }: Light): Vec3 {
  checkNumbers(`the colour and intensity of light "${name}"`, [...color, intensity], 4);
  return scaled(color, intensity);
}

function rangeOf(light: Light): number {
  if (!(light instanceof PointLight)) return Infinity;
  if (!(light.range > 0)) throw invalid(`the range of light "${light.name}"`, 'above 0', light.range);
  return light.range;
}

function cone({ name, innerAngle, outerAngle }: SpotLight): Vec2 {
  if (!(innerAngle >= 0 && innerAngle <= outerAngle && outerAngle <= 180)) {
    throw new ArgumentError(
      `light "${name}" needs 0 ≤ innerAngle ≤ outerAngle ≤ 180, not ${innerAngle} and ${outerAngle}`,
    );
  }
  const outer = Math.cos(outerAngle * DEGREE);
  const scale = 1 / Math.max(Math.cos(innerAngle * DEGREE) - outer, 1e-5);
  return [scale, -outer * scale];
}
