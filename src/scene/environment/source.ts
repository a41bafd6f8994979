import type { Vec3 } from '../math.js';

/** What an environment's light is read from: a formula or a picture. */
export interface LightSource {
  /** The width of the cube map that does it justice. */
  size: number;
  /** About its mean. Texels are stored relative to this, so that any units keep their precision. */
  brightness: number;
  /** A small, bright part, taken out to be a directional light: that is sharper than a map, and can cast shadows. */
  key: { toLight: Vec3; color: Vec3 } | undefined;
  /**
   * What arrives of the rest along each ray, blurred by a bell curve whose deviation is `blur` radians. A ray and its light
   * each take four numbers, of which the first three are the unit direction and the colour.
   */
  lightAlong(rays: Float32Array, blur: number): Float32Array;
}
