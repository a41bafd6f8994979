// The `rastra/2d` entry: the classic algorithms, on any Image.

export { ArgumentError, type ErrorCode, LimitError, RastraError } from '../core/errors.js';
export type { Color, Image } from '../core/image.js';
export type { Observable, Point } from './arguments.js';
export { type CircleOptions, type CircleStep, drawCircle, fillCircle } from './circle.js';
export { boundaryFill, floodFill, type SeedFillOptions } from './flood.js';
export { drawLine, type LineOptions, type LineStep } from './line.js';
export { createImage, type Span } from './painter.js';
export { fillPolygon, type PolygonEdge, type PolygonOptions, type PolygonStep } from './polygon.js';
export { fillRect } from './rect.js';
export {
  type EdgeRule,
  fillTriangle,
  sampleTriangle,
  type Triangle,
  type TriangleOptions,
  type TriangleSample,
} from './triangle.js';
