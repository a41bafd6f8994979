// A file's lights are in physical units, for a camera whose exposure the file does not give.

import { boundsOf } from '../framing.js';
import { Light, PointLight } from '../light.js';
import type { LoadedModel } from '../load.js';
import { column, newMatrix, subtract, type Vec3 } from '../math.js';
import { placeVisible } from '../node.js';
import type { PictureOptions } from './options.js';

/** Under this many times the light that shows a surface in its own colour, nearly every colour is white. */
const GLARE = 20;

/** Keeps a model from coming out white, and says why one comes out black. */
export function fitOwnLights({ root, lights, warnings }: LoadedModel, { environment, exposure }: PictureOptions): void {
  if (lights.length === 0) {
    if (environment === 'none')
      warnings.push('the model has no lights of its own, and there is no environment to light it');
    return;
  }
  const bounds = exposure === undefined ? boundsOf(root) : undefined;
  if (!bounds) return;
  const diagonal = subtract(bounds.max, bounds.min);
  const [x, y, z] = bounds.min.map((low, axis) => low + diagonal[axis] / 2);
  const middle: Vec3 = [x, y, z];
  let received = 0;
  for (const { node, matrix } of placeVisible(root, newMatrix())) {
    if (!(node instanceof Light)) continue;
    // A lamp within the model is judged by what reaches the model's edge.
    const distance = Math.max(Math.hypot(...subtract(column(matrix, 3), middle)), Math.hypot(...diagonal) / 2);
    const share = node instanceof PointLight ? Math.max(1 - (distance / node.range) ** 4, 0) / distance ** 2 : 1;
    received += share * node.intensity * Math.max(...node.color);
  }
  if (!(received > GLARE && received < Infinity)) return;
  for (const light of lights) light.intensity /= received;
  warnings.push(
    `the model's lights would turn it white, and are dimmed to 1/${Math.round(received)}; give an exposure to keep them`,
  );
}
