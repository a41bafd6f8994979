// A file's lights are in physical units, for a camera whose exposure the file does not give.

import { vec3 } from 'gl-matrix';
import { Light, PointLight, SpotLight } from '../light.js';
import type { LoadedModel } from '../load.js';
import { column, DEGREE, newMatrix, subtract } from '../math.js';
import { Mesh } from '../mesh/mesh.js';
import { type Placed, placeVisible } from '../node.js';
import { type Bounds, boundsOf, middleOf } from '../outline.js';
import type { PictureOptions } from './options.js';

// Amounts of light, where 1 shows a surface in its own colour.
/** Under this, nearly every colour is white. */
const GLARE = 20;
/** What the lights that are dimmed share among them. None gets more than 1. */
const SHARED = 2;

/** Keeps a model from coming out white, and says why one comes out black. */
export function fitOwnLights(
  { root, lights, warnings }: LoadedModel,
  { environment, exposure, show = 'shaded' }: PictureOptions,
): void {
  if (show !== 'shaded' || (lights.length === 0 && environment !== 'none')) return;
  const placed = placeVisible(root, newMatrix());
  if (placed.every(({ node }) => !(node instanceof Mesh) || node.material.unlit)) return;
  if (lights.length === 0) warnings.push('the model has no lights of its own, and there is no environment to light it');
  const bounds = lights.length > 0 && exposure === undefined && boundsOf(root);
  if (!bounds) return;

  const strong = placed
    .filter((item): item is Placed<Light> => item.node instanceof Light)
    .map((light) => ({ light: light.node, amount: lightOn(bounds, light) }))
    .filter(({ amount }) => amount > 1 && amount < Infinity);
  if (strong.reduce((sum, { amount }) => sum + amount, 0) <= GLARE) return;
  for (const { light, amount } of strong) light.intensity *= Math.min(1, SHARED / strong.length) / amount;
  warnings.push("the model's strongest lights are dimmed, as they would turn it white; give an exposure to keep them");
}

/** Roughly what reaches a model's middle. A lamp within the model is judged by what reaches its edge. */
function lightOn(bounds: Bounds, { node, matrix }: Placed<Light>): number {
  const amount = node.intensity * Math.max(...node.color);
  if (!(node instanceof PointLight)) return amount;
  const toLight = subtract(column(matrix, 3), middleOf(bounds));
  const radius = Math.hypot(...subtract(bounds.max, bounds.min)) / 2;
  const distance = Math.max(Math.hypot(...toLight), radius);
  const offAxis = vec3.angle(toLight, column(matrix, 2)) - Math.asin(radius / distance);
  if (node instanceof SpotLight && offAxis > node.outerAngle * DEGREE) return 0;
  return (amount * Math.max(1 - (distance / node.range) ** 4, 0)) / distance ** 2;
}
