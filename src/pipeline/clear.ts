import type { Rect } from '../core/backend/index.js';
import type { Color } from '../core/image.js';
import { checkOptions, invalid, isFraction, rgba } from '../core/validate.js';
import type { Device } from './device.js';
import type { Destination, Drawer } from './draw.js';
import { Program } from './program.js';

export interface ClearOptions extends Destination {
  /** Default opaque black. False keeps the colours. */
  color?: Color | false;
  /** Default 1. False keeps the depths. */
  depth?: number | false;
  /** The only pixels to clear, from the top left. */
  scissor?: Rect;
}

const OPTIONS = new Set<keyof ClearOptions>(['color', 'depth', 'scissor', 'target', 'face']);

/** One triangle over the whole target. */
const FILL_SHADERS = {
  vertex: `#version 300 es
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0); }`,
  fragment: `#version 300 es
precision highp float;
uniform vec4 color;
uniform float depth;
out vec4 result;
void main() { result = color; gl_FragDepth = depth; }`,
};

/** Back ends clear only whole targets, so clearing a part is a draw. */
export class Clearer {
  readonly #device: Device;
  readonly #drawer: Drawer;
  #fillProgram: Program | undefined;

  constructor(device: Device, drawer: Drawer) {
    this.#device = device;
    this.#drawer = drawer;
  }

  clear(options: ClearOptions): void {
    checkOptions('clear', options, OPTIONS);
    const { color: givenColor = [0, 0, 0, 1], depth: givenDepth = 1, scissor, face = 0 } = options;
    if (givenDepth !== false && !isFraction(givenDepth)) throw invalid('depth', 'from 0 to 1, or false', givenDepth);
    const color = givenColor === false ? undefined : rgba('color', givenColor);
    const depth = givenDepth === false ? undefined : givenDepth;
    const target = this.#drawer.targetOf(options);
    this.#device.observer?.clear(target.face(face), color, depth, scissor);
    if (scissor === undefined) {
      target.face(face).clear(color, depth);
      target.markChanged(face);
      return;
    }
    this.#fillProgram ??= this.#device.create((holdings) => new Program(holdings, FILL_SHADERS));
    this.#drawer.draw({
      program: this.#fillProgram,
      uniforms: { color, depth },
      count: 3,
      target,
      face,
      scissor,
      depthTest: 'always',
      depthWrite: depth !== undefined,
      colorMask: color ? undefined : [false, false, false, false],
    });
  }
}
