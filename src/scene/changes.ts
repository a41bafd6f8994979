import type { Image } from '../core/image.js';
import { invalid } from '../core/validate.js';
import { checkShape, type Shape } from './mesh/mesh.js';

/** Call it after changing the arrays of a shape or the pixels of an image. The next frame then reads them again. */
export function markChanged(source: Shape | Image): void {
  const isShape = Boolean((source as Shape)?.positions);
  if (!isShape && !(source as Image)?.data) throw invalid('what has changed', 'a shape or an image', source);
  const revised = source as { revision?: number };
  revised.revision = (revised.revision ?? 0) + 1;
  if (isShape) checkShape(source as Shape);
}
