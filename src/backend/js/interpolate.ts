// Varyings are linear across a triangle in space, but perspective makes them uneven on the screen. Divided by w they
// are linear there too, and so is 1/w itself: interpolate both, and divide one by the other
// (Heckbert and Moreton, 1991).

import { WEIGHTS } from '../../core/js-shader.js';
import type { JsProgram } from './program.js';
import type { Span } from './span.js';
import { signedArea, type Triangle } from './triangle.js';
import { DEPTH, HALF_PIXEL, INVERSE_W, PIXEL, SCREEN_X, SCREEN_Y, VARYINGS } from './vertex-record.js';
import type { Vertices } from './vertices.js';

/** A quantity that is linear on the screen: its value at a triangle's vertex a, and its change per step from there. */
export class Plane {
  ax = 0;
  ay = 0;
  atA = NaN;
  perX = NaN;
  perY = NaN;

  at(screenX: number, screenY: number): number {
    return this.atA + this.perX * (screenX - this.ax) + this.perY * (screenY - this.ay);
  }
}

/** Says how much each of a triangle's vertices a, b and c counts at a point of the screen. */
export class Interpolator {
  readonly depth = new Plane();
  readonly #inverseW = new Plane();
  /** The barycentric weights of b and c, divided by w. That of a is what they leave. */
  readonly #bOverW = new Plane();
  readonly #cOverW = new Plane();

  setUp({ ints, floats }: Vertices, { a, b, c }: Triangle): void {
    const { depth } = this;
    const inverseW = this.#inverseW;
    const bOverW = this.#bOverW;
    const cOverW = this.#cOverW;
    const ax = ints[a + SCREEN_X];
    const ay = ints[a + SCREEN_Y];
    depth.ax = inverseW.ax = bOverW.ax = cOverW.ax = ax;
    depth.ay = inverseW.ay = bOverW.ay = cOverW.ay = ay;

    // On the screen, a vertex's weight is the share of the area that lies between a point and the opposite edge.
    const perArea = 1 / signedArea(ints, a, b, c);
    const bPerX = (ints[c + SCREEN_Y] - ay) * perArea;
    const bPerY = (ax - ints[c + SCREEN_X]) * perArea;
    const cPerX = (ay - ints[b + SCREEN_Y]) * perArea;
    const cPerY = (ints[b + SCREEN_X] - ax) * perArea;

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
  }

  /** Finds the barycentric weights of a span's pixel centres, which need not be inside the triangle. */
  weigh({ y, start, end, w, b, c }: Span): void {
    const inverseW = this.#inverseW;
    const bOverW = this.#bOverW;
    const cOverW = this.#cOverW;
    const centreX = start * PIXEL + HALF_PIXEL;
    const centreY = y * PIXEL + HALF_PIXEL;
    const firstInverseW = inverseW.at(centreX, centreY);
    const firstB = bOverW.at(centreX, centreY);
    const firstC = cOverW.at(centreX, centreY);
    const stepInverseW = inverseW.perX * PIXEL;
    const stepB = bOverW.perX * PIXEL;
    const stepC = cOverW.perX * PIXEL;
    for (let x = start; x < end; x++) {
      const wHere = 1 / (firstInverseW + stepInverseW * (x - start));
      w[x] = wHere;
      b[x] = (firstB + stepB * (x - start)) * wHere;
      c[x] = (firstC + stepC * (x - start)) * wHere;
    }
  }

  /** Centroid varyings must not overshoot, so where the centre is outside they move to the first sample that is not. */
  weighCentroid(weights: Float64Array, triangle: Triangle, x: number, y: number): void {
    const covered = triangle.contains(x * PIXEL + HALF_PIXEL, y * PIXEL + HALF_PIXEL) ? 0 : triangle.coverage(x, y);
    const sample = 31 - Math.clz32(covered & -covered);
    const screenX = x * PIXEL + (covered ? triangle.pattern.x[sample] : HALF_PIXEL);
    const screenY = y * PIXEL + (covered ? triangle.pattern.y[sample] : HALF_PIXEL);
    const w = 1 / this.#inverseW.at(screenX, screenY);
    weights[WEIGHTS.centroid] = this.#bOverW.at(screenX, screenY) * w;
    weights[WEIGHTS.centroid + 1] = this.#cOverW.at(screenX, screenY) * w;
  }

  /** How fast the weights change per pixel, by the quotient rule. Mipmap levels are chosen from this. */
  differentiate(weights: Float64Array, span: Span, x: number): void {
    const inverseW = this.#inverseW;
    const bOverW = this.#bOverW;
    const cOverW = this.#cOverW;
    const scale = span.w[x] * PIXEL;
    const b = span.b[x];
    const c = span.c[x];
    weights[WEIGHTS.rightwards] = (bOverW.perX - b * inverseW.perX) * scale;
    weights[WEIGHTS.rightwards + 1] = (cOverW.perX - c * inverseW.perX) * scale;
    weights[WEIGHTS.upwards] = (bOverW.perY - b * inverseW.perY) * scale;
    weights[WEIGHTS.upwards + 1] = (cOverW.perY - c * inverseW.perY) * scale;
  }

  /** Gives the shader the varyings of vertices a, b and c to mix by those weights, and the flat ones of a fourth. */
  loadVaryings({ layout, triangle }: JsProgram, { ints, floats }: Vertices, { a, b, c }: Triangle, flat: number): void {
    const { varyings, flats } = triangle;
    for (let slot = 0; slot < layout.flatStart; slot++) {
      const atA = floats[a + VARYINGS + slot];
      varyings[3 * slot] = atA;
      varyings[3 * slot + 1] = floats[b + VARYINGS + slot] - atA;
      varyings[3 * slot + 2] = floats[c + VARYINGS + slot] - atA;
    }
    for (let slot = layout.flatStart; slot < layout.slots; slot++) flats[slot] = ints[flat + VARYINGS + slot];
  }
}
