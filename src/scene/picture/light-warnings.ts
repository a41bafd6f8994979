import { dimmingOf } from '../file-lights.js';
import type { LoadedModel } from '../load.js';
import { Mesh } from '../mesh/mesh.js';
import type { PictureOptions } from './options.js';

/** Says why a model comes out black, or less bright than its file asks. */
export function lightWarnings({ root, lights }: LoadedModel, options: PictureOptions): string[] {
  const { environment, exposure, show = 'shaded' } = options;
  if (show !== 'shaded' || ![...root.traverse()].some((node) => node instanceof Mesh && !node.material.unlit))
    return [];
  if (lights.length === 0) {
    return environment === 'none'
      ? ['the model has no lights of its own, and there is no environment to light it']
      : [];
  }
  const isDimmed = exposure === undefined && dimmingOf(lights)(lights[0]) < 1;
  return isDimmed ? ["the model's lights are dimmed, as they would turn it white; give an exposure to keep them"] : [];
}
