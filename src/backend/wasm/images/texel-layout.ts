import { type ImageShape, LAYOUTS, layersAt, sizeAt } from '../../../core/backend/index.js';
import { Layout, TILE_PIXELS, TILE_SHIFT, TILE_SIZE } from '../layout.generated.js';

export const KERNEL_LAYOUTS = {
  byte4: Layout.Byte4,
  short4: Layout.Short4,
  float4: Layout.Float4,
  word4: Layout.Word4,
  float1: Layout.Float1,
  word1: Layout.Word1,
} as const;

/** In bytes from the start of the image. The steps are those of `Surface` in assembly/surface.ts. */
export interface LevelLayout {
  width: number;
  height: number;
  layers: number;
  /** Where it begins, with its border. */
  start: number;
  /** Of its first layer. */
  topLeft: number;
  rowStep: number;
  tileStep: number;
  tileRowStep: number;
  layerStep: number;
}

/**
 * Where an image's texels lie. One that is sampled has rows from t = 0 with borders, as assembly/texture/texture.ts
 * describes. Any other has tiles, if it is only ever drawn in, or else plain rows from the top, as a picture is read.
 */
export class TexelLayout {
  readonly isTiled: boolean;
  readonly pixelBytes: number;
  readonly levels: LevelLayout[];
  readonly bytes: number;

  constructor(shape: ImageShape) {
    const { Words, length } = LAYOUTS[shape.format.layout];
    const pixelBytes = Words.BYTES_PER_ELEMENT * length * shape.samples;
    this.pixelBytes = pixelBytes;
    this.isTiled = !shape.sampled && (shape.samples > 1 || length === 1);

    // V8 copies into shared memory byte by byte unless both sides are aligned to 8, and a border is one texel wide.
    let end = shape.sampled ? pixelBytes % 8 : 0;
    this.levels = Array.from({ length: shape.levels }, (_, level) => {
      const width = sizeAt(shape.width, level);
      const height = sizeAt(shape.height, level);
      const layers = layersAt(shape, level);
      const arrange = this.isTiled ? inTiles : shape.sampled ? inBorderedRows : inPlainRows;
      const steps = arrange(width, height, pixelBytes);
      const start = end;
      end += layers * steps.layerStep;
      return { ...steps, width, height, layers, start, topLeft: start + steps.topLeft };
    });
    this.bytes = end;
  }

  /** With `y` from t = 0. A border lies at -1 and at the level's size. */
  offsetOf(level: number, layer: number, x: number, y: number): number {
    const { height, topLeft, rowStep, tileStep, tileRowStep, layerStep } = this.levels[level];
    const row = height - 1 - y;
    const tile = (x >> TILE_SHIFT) * tileStep + (row >> TILE_SHIFT) * tileRowStep;
    return (
      topLeft + layer * layerStep + tile + (row & (TILE_SIZE - 1)) * rowStep + (x & (TILE_SIZE - 1)) * this.pixelBytes
    );
  }
}

type Steps = Pick<LevelLayout, 'topLeft' | 'rowStep' | 'tileStep' | 'tileRowStep' | 'layerStep'>;

function inTiles(width: number, height: number, pixelBytes: number): Steps {
  const tileStep = TILE_PIXELS * pixelBytes;
  const tileRowStep = Math.ceil(width / TILE_SIZE) * tileStep;
  const layerStep = Math.ceil(height / TILE_SIZE) * tileRowStep;
  return { topLeft: 0, rowStep: TILE_SIZE * pixelBytes, tileStep, tileRowStep, layerStep };
}

function inRows(topLeft: number, rowStep: number, rows: number, pixelBytes: number): Steps {
  const layerStep = rows * Math.abs(rowStep);
  return { topLeft, rowStep, tileStep: TILE_SIZE * pixelBytes, tileRowStep: TILE_SIZE * rowStep, layerStep };
}

function inPlainRows(width: number, height: number, pixelBytes: number): Steps {
  return inRows(0, width * pixelBytes, height, pixelBytes);
}

function inBorderedRows(width: number, height: number, pixelBytes: number): Steps {
  const rowBytes = (width + 2) * pixelBytes;
  return inRows(height * rowBytes + pixelBytes, -rowBytes, height + 2, pixelBytes);
}
