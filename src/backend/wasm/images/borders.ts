// Keeps the one-texel border around each layer of a sampled image equal to what lies beyond its edge.

import { type Box, LAYOUTS, type Rect } from '../../../core/backend/index.js';
import { type CubeTexel, texelAcrossSeam, texelsAtCorner } from '../../../core/cube.js';
import type { WasmImage } from './image.js';

/** Copies the texels of a box that lie on an edge to the borders that show them. `words` is all of the memory. */
export function updateBorders(words: Int32Array, image: WasmImage, level: number, box: Box): void {
  const borders = new Borders(words, image, level);
  for (let layer = box.layer; layer < box.layer + box.layers; layer++) {
    if (image.shape.kind === 'cube') borders.copyAcrossSeams(layer, box);
    else borders.copyToFarSides(layer, box);
  }
}

/** Along one axis: each end of a level that a range reaches, and the step that leads off it. */
function reachedEnds(start: number, length: number, size: number): [end: number, outwards: number][] {
  const ends: [number, number][] = [];
  if (start === 0) ends.push([0, -1]);
  if (start + length === size) ends.push([size - 1, 1]);
  return ends;
}

class Borders {
  readonly #words: Int32Array;
  readonly #image: WasmImage;
  readonly #level: number;
  readonly #width: number;
  readonly #height: number;

  constructor(words: Int32Array, image: WasmImage, level: number) {
    this.#words = words;
    this.#image = image;
    this.#level = level;
    this.#width = image.layout.levels[level].width;
    this.#height = image.layout.levels[level].height;
  }

  copyToFarSides(face: number, { x, y, width, height }: Rect): void {
    const copy = (first: CubeTexel, last: CubeTexel, shiftX: number, shiftY: number): void => {
      const shifted = [first, last].map((texel) => ({ face, x: texel.x + shiftX, y: texel.y + shiftY }));
      this.#copyRun([first, last], shifted);
    };
    const columns = reachedEnds(x, width, this.#width);
    for (const [column, outX] of columns) {
      copy({ face, x: column, y }, { face, x: column, y: y + height - 1 }, -outX * this.#width, 0);
    }
    for (const [row, outY] of reachedEnds(y, height, this.#height)) {
      copy({ face, x, y: row }, { face, x: x + width - 1, y: row }, 0, -outY * this.#height);
      for (const [column, outX] of columns) {
        const corner = { face, x: column, y: row };
        copy(corner, corner, -outX * this.#width, -outY * this.#height);
      }
    }
  }

  copyAcrossSeams(face: number, { x, y, width, height }: Rect): void {
    // A straight run along an edge is a straight run in the neighbouring face's border too.
    const copy = (first: CubeTexel, last: CubeTexel, outX: number, outY: number): void => {
      const shown = [first, last].map((texel) => this.#borderShowing(texel, outX, outY));
      this.#copyRun([first, last], shown);
    };
    const columns = reachedEnds(x, width, this.#width);
    for (const [column, outX] of columns) copy({ face, x: column, y }, { face, x: column, y: y + height - 1 }, outX, 0);
    for (const [row, outY] of reachedEnds(y, height, this.#height)) {
      copy({ face, x, y: row }, { face, x: x + width - 1, y: row }, 0, outY);
      for (const [column, outX] of columns)
        this.#fillCubeCorners(texelsAtCorner(face, column + outX, row + outY, this.#width));
    }
  }

  /** The texel of a neighbouring face's border that stands for one on an edge. */
  #borderShowing({ face, x, y }: CubeTexel, outX: number, outY: number): CubeTexel {
    const beyond = texelAcrossSeam(face, x + outX, y + outY, this.#width);
    return this.#stepsOffFace(beyond).find((border) => this.#faceAt(border) === face) as CubeTexel;
  }

  /** The border texels beside one on an edge, those along x first. */
  #stepsOffFace({ face, x, y }: CubeTexel): CubeTexel[] {
    return [
      ...reachedEnds(x, 1, this.#width).map(([, out]) => ({ face, x: x + out, y })),
      ...reachedEnds(y, 1, this.#width).map(([, out]) => ({ face, x, y: y + out })),
    ];
  }

  #faceAt({ face, x, y }: CubeTexel): number {
    return texelAcrossSeam(face, x, y, this.#width).face;
  }

  /** Fills the corner of the border of each of three faces, given their texels that meet there. */
  #fillCubeCorners(meeting: CubeTexel[]): void {
    const size = this.#width;
    const { Words, length } = LAYOUTS[this.#image.shape.format.layout];
    const channelsOf = (texel: CubeTexel) =>
      new Words(this.#words.buffer as ArrayBuffer, 4 * this.#wordOf(texel), length);
    for (const texel of meeting) {
      const steps = this.#stepsOffFace(texel);
      const [{ x }, { y }] = steps.filter((border) => meeting.some(({ face }) => face === this.#faceAt(border)));
      const corner = channelsOf({ face: texel.face, x, y });
      const [own, alongX, alongY] = texelsAtCorner(texel.face, x, y, size).map(channelsOf);
      const rounding = corner instanceof Float32Array ? 0 : 0.5;
      // No surface lies at the mean of three depths.
      if (length === 1) corner.set(alongX);
      else for (let i = 0; i < length; i++) corner[i] = (own[i] + alongX[i] + alongY[i]) / 3 + rounding;
    }
  }

  /** Each run is a row or a column, given by its first and its last texel. */
  #copyRun(from: CubeTexel[], to: CubeTexel[]): void {
    const words = this.#words;
    const texelWords = this.#image.layout.pixelBytes / 4;
    const steps = from[1].x - from[0].x + from[1].y - from[0].y;
    let source = this.#wordOf(from[0]);
    let target = this.#wordOf(to[0]);
    const sourceStep = (this.#wordOf(from[1]) - source) / steps || 0;
    const targetStep = (this.#wordOf(to[1]) - target) / steps || 0;
    if (sourceStep === texelWords && targetStep === texelWords) {
      words.copyWithin(target, source, source + (steps + 1) * texelWords);
      return;
    }
    for (let texel = 0; texel <= steps; texel++, source += sourceStep, target += targetStep) {
      for (let word = 0; word < texelWords; word++) words[target + word] = words[source + word];
    }
  }

  #wordOf({ face, x, y }: CubeTexel): number {
    return this.#image.addressOf(this.#level, face, x, y) / 4;
  }
}
