import { ArgumentError, LimitError } from '../../core/errors.js';
import { AmbientLight, createLightRig, DirectionalLight, Light, type PointLight, SpotLight } from '../light.js';
import type { Lighting } from '../materials/surface.js';
import { checkNumbers, column, DEGREE, newMatrix, normalized, scaled, type Vec2, type Vec3 } from '../math.js';
import { type Placed, placeVisible } from '../node.js';

/** Besides ambient ones. Every fragment pays for every light. */
const MAX_LIGHTS = 128;

const DEFAULT_LIGHTS = lightsAmong(placeVisible(createLightRig(), newMatrix()));

function lightsAmong(placed: Placed[]): Placed<Light>[] {
  return placed.filter((item): item is Placed<Light> => item.node instanceof Light);
}

/** What lights.glsl needs to know of the lights among nodes in view space. With `useRig`, of the default lights. */
export function gatherLighting(placed: Placed[], useRig: boolean, perspective: boolean): Lighting {
  const all = useRig ? DEFAULT_LIGHTS : lightsAmong(placed);
  const ambient = all.filter(({ node }) => node instanceof AmbientLight).map(({ node }) => radiance(node));
  const lights = all.filter(({ node }) => !(node instanceof AmbientLight)).sort((a, b) => rank(a) - rank(b));
  if (lights.length > MAX_LIGHTS) {
    throw new LimitError(`the scene has ${lights.length} lights, and the limit is ${MAX_LIGHTS}`);
  }
  const countBelow = (kind: number) => lights.filter((light) => rank(light) < kind).length;
  return {
    defines: { LIGHTS: lights.length, FIRST_POINT_LIGHT: countBelow(POINT), FIRST_SPOT_LIGHT: countBelow(SPOT) },
    uniforms: {
      ambientLight: [0, 1, 2].map((channel) => ambient.reduce((sum, light) => sum + light[channel], 0)),
      ...(lights.length > 0 && {
        lightColors: lights.flatMap(({ node }) => radiance(node)),
        lightAxes: lights.flatMap(({ matrix }) => normalized(column(matrix, 2))),
        lightPositions: lights.flatMap(({ matrix }) => column(matrix, 3)),
        lightCones: lights.flatMap(({ node }) => (node instanceof SpotLight ? cone(node) : [0, 1])),
      }),
    },
    local: countBelow(POINT) < lights.length,
    perspective,
  };
}

const [DIRECTIONAL, POINT, SPOT] = [0, 1, 2];

function rank({ node }: Placed<DirectionalLight | PointLight>): number {
  if (node instanceof SpotLight) return SPOT;
  return node instanceof DirectionalLight ? DIRECTIONAL : POINT;
}

function radiance({ name, color, intensity }: Light): Vec3 {
  checkNumbers(`the colour and intensity of light "${name}"`, [...color, intensity], 4);
  return scaled(color, intensity);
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
