import type { Numbers } from './math.js';
import { type NodeOptions, SceneNode } from './node.js';

export interface LightOptions extends NodeOptions {
  color?: Numbers;
  intensity?: number;
  castShadow?: boolean;
}

export abstract class Light extends SceneNode {
  /** Linear RGB. */
  color: Numbers;
  /** At 1, a matte surface that faces the light shows its own colour. One unit is π lux, or π candela. */
  intensity: number;
  /** Whether it casts shadows in a frame that has them. */
  castShadow: boolean;
  /** @internal Only for a file's light: the share of its intensity that reaches its model. */
  declare shareOnModel?: number;

  constructor(options: LightOptions = {}) {
    super(options);
    this.color = options.color ?? [1, 1, 1];
    this.intensity = options.intensity ?? 1;
    this.castShadow = options.castShadow ?? true;
  }
}

/** Falls evenly on every surface. */
export class AmbientLight extends Light {}

/** Shines along its -z axis from infinitely far. */
export class DirectionalLight extends Light {}

/** Shines from its position, with its intensity at a distance of 1, and fades with the square of the distance. */
export class PointLight extends Light {
  /** The distance at which it has faded to nothing. */
  range: number;

  constructor(options: LightOptions & { range?: number } = {}) {
    super(options);
    this.range = options.range ?? Infinity;
  }
}

/** A point light that shines in a cone around its -z axis. */
export class SpotLight extends PointLight {
  /** Degrees from the axis: the light is full within the inner angle, and gone at the outer. */
  innerAngle: number;
  outerAngle: number;

  constructor(options: LightOptions & { range?: number; innerAngle?: number; outerAngle?: number } = {}) {
    super(options);
    this.innerAngle = options.innerAngle ?? 0;
    this.outerAngle = options.outerAngle ?? 45;
  }
}

/** The lights of a scene that has none, to be added to a camera: a key from the upper left, a fill, and ambient light. */
export function createLightRig(): SceneNode {
  return new SceneNode({ name: 'light rig' }).add(
    new AmbientLight({ name: 'ambient', intensity: 0.15 }),
    new DirectionalLight({ name: 'key', intensity: 0.9, position: [-0.45, 0.58, 0.68] }).lookAt([0, 0, 0]),
    new DirectionalLight({ name: 'fill', intensity: 0.26, castShadow: false, position: [0.8, -0.15, 0.55] }).lookAt([
      0, 0, 0,
    ]),
  );
}
