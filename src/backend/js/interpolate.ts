// Varyings are linear across a triangle in space, but perspective makes them uneven on the screen. Divided by w they are
// linear there too, and so is 1/w itself: interpolate both, and divide one by the other.

import type { FragmentIo } from '../../core/js-shader.js';
import { LIMITS } from '../../core/limits.js';
import type { JsProgram } from './program.js';
import { signedArea, type Triangle } from './triangle.js';
import { DEPTH, HALF_PIXEL, INVERSE_W, PIXEL, SCREEN_X, SCREEN_Y, VARYINGS } from './vertex-record.js';
import type { Vertices } from './vertices.js';

/** A quantity that is linear on the screen: its value at the triangle's first vertex, and its change per step. */
class Plane {
  atA = NaN;
  perX = NaN;
  perY = NaN;

  at(x: number, y: number): number {
    return this.atA + this.perX * x + this.perY * y;
  }
}

/** Carries values from the vertices a, b and c of a triangle to the points inside it. */
export class Interpolator {
  readonly depth = new Plane();
  private readonly inverseW = new Plane();
  /** The barycentric weights of b and c, divided by w. That of a is what they leave. */
  private readonly bOverW = new Plane();
  private readonly cOverW = new Plane();
  /** Where a is on the screen. */
  originX = 0;
  originY = 0;

  /** For each varying: its value at a, and the changes from there to b and to c. */
  private readonly varyings = new Float64Array(3 * (LIMITS.varyingComponents + 12));

  setUp({ ints, floats }: Vertices, a: number, b: number, c: number, slots: number): void {
    const { depth, inverseW, bOverW, cOverW, varyings } = this;
    this.originX = ints[a + SCREEN_X];
    this.originY = ints[a + SCREEN_Y];

    // On the screen, a vertex's weight is the share of the area that lies between a point and the opposite edge.
    const perArea = 1 / signedArea(ints, a, b, c);
    const bPerX = (this.originY - ints[c + SCREEN_Y]) * perArea;
    const bPerY = (ints[c + SCREEN_X] - this.originX) * perArea;
    const cPerX = (ints[b + SCREEN_Y] - this.originY) * perArea;
    const cPerY = (this.originX - ints[b + SCREEN_X]) * perArea;

    depth.atA = floats[a + DEPTH];
    depth.perX = (floats[b + DEPTH] - depth.atA) * bPerX + (floats[c + DEPTH] - depth.atA) * cPerX;
    depth.perY = (floats[b + DEPTH] - depth.atA) * bPerY + (floats[c + DEPTH] - depth.atA) * cPerY;

    bOverW.atA = cOverW.atA = 0;
    bOverW.perX = floats[b + INVERSE_W] * bPerX;
    bOverW.perY = floats[b + INVERSE_W] * bPerY;
    cOverW.perX = floats[c + INVERSE_W] * cPerX;
    cOverW.perY = floats[c + INVERSE_W] * cPerY;

    inverseW.atA = floats[a + INVERSE_W];
    inverseW.perX = bOverW.perX + cOverW.perX - inverseW.atA * (bPerX + cPerX);
    inverseW.perY = bOverW.perY + cOverW.perY - inverseW.atA * (bPerY + cPerY);

    for (let slot = 0; slot < slots; slot++) {
      const atA = floats[a + VARYINGS + slot];
      varyings[3 * slot] = atA;
      varyings[3 * slot + 1] = floats[b + VARYINGS + slot] - atA;
      varyings[3 * slot + 2] = floats[c + VARYINGS + slot] - atA;
    }
  }

  /** Gives a fragment its inputs at the centre of a pixel, which need not be inside the triangle. */
  fill(fragment: FragmentIo, program: JsProgram, triangle: Triangle, x: number, y: number, height: number): void {
    const { layout, features } = program;
    const centreX = x * PIXEL + HALF_PIXEL;
    const centreY = y * PIXEL + HALF_PIXEL;
    this.interpolate(fragment.varyings, 0, layout.smooth, centreX, centreY);
    if (layout.centroid > 0) this.interpolateCentroid(fragment.varyings, program, triangle, x, y);
    if (program.needsGradients) this.differentiate(fragment.gradients, layout.gradients, centreX, centreY);
    if (features.readsFragCoordXy) {
      fragment.fragCoord[0] = x + 0.5;
      fragment.fragCoord[1] = height - (y + 0.5);
    }
    if (features.readsFragCoordZw) {
      fragment.fragCoord[2] = Math.fround(this.depth.at(centreX - this.originX, centreY - this.originY));
      fragment.fragCoord[3] = this.inverseW.at(centreX - this.originX, centreY - this.originY);
    }
  }

  private interpolate(results: Float64Array, first: number, count: number, screenX: number, screenY: number): void {
    const { varyings } = this;
    const x = screenX - this.originX;
    const y = screenY - this.originY;
    const w = 1 / this.inverseW.at(x, y);
    const b = this.bOverW.at(x, y) * w;
    const c = this.cOverW.at(x, y) * w;
    for (let slot = first, at = 3 * first; slot < first + count; slot++, at += 3)
      results[slot] = varyings[at] + b * varyings[at + 1] + c * varyings[at + 2];
  }

  /** Centroid varyings must not overshoot, so where the centre is outside they move to the first sample that is not. */
  private interpolateCentroid(
    results: Float64Array,
    { layout }: JsProgram,
    triangle: Triangle,
    x: number,
    y: number,
  ): void {
    const covered = triangle.contains(x * PIXEL + HALF_PIXEL, y * PIXEL + HALF_PIXEL) ? 0 : triangle.coverage(x, y);
    const sample = 31 - Math.clz32(covered & -covered);
    const screenX = x * PIXEL + (covered ? triangle.pattern.x[sample] : HALF_PIXEL);
    const screenY = y * PIXEL + (covered ? triangle.pattern.y[sample] : HALF_PIXEL);
    this.interpolate(results, layout.centroidStart, layout.centroid, screenX, screenY);
  }

  /** How fast varyings change per pixel rightwards and upwards, by the quotient rule. */
  private differentiate(gradients: Float64Array, count: number, screenX: number, screenY: number): void {
    const { inverseW, bOverW, cOverW, varyings } = this;
    const x = screenX - this.originX;
    const y = screenY - this.originY;
    const w = 1 / inverseW.at(x, y);
    const b = bOverW.at(x, y) * w;
    const c = cOverW.at(x, y) * w;
    const bRight = (bOverW.perX - b * inverseW.perX) * w * PIXEL;
    const cRight = (cOverW.perX - c * inverseW.perX) * w * PIXEL;
    const bUp = (b * inverseW.perY - bOverW.perY) * w * PIXEL;
    const cUp = (c * inverseW.perY - cOverW.perY) * w * PIXEL;
    for (let slot = 0; slot < count; slot++) {
      gradients[2 * slot] = bRight * varyings[3 * slot + 1] + cRight * varyings[3 * slot + 2];
      gradients[2 * slot + 1] = bUp * varyings[3 * slot + 1] + cUp * varyings[3 * slot + 2];
    }
  }
}
