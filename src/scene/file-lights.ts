// The lights that come with a model file. They are often mere accents, so the default lighting stays on beside them. And
// they are in physical units, for a camera whose exposure the file does not give, so they may have to be dimmed.

import { vec3 } from 'gl-matrix';
import { type Bounds, boundsOf, middleOf } from './hull.js';
import { Light, PointLight, SpotLight } from './light.js';
import { column, DEGREE, newMatrix, subtract } from './math.js';
import { type Placed, placeVisible, type SceneNode } from './node.js';

// Amounts of light, where 1 shows a surface in its own colour.
/** In more light than this, nearly every colour is white. */
const GLARE = 20;
/** What dimmed lights add up to at most. The strongest gets at most 1. */
const DIMMED_TOTAL = 2;

/** Marks the lights below a model's root as its file's. They are judged in this pose, so that they never flicker. */
export function measureFileLights(root: SceneNode): void {
  const lights = placeVisible(root, newMatrix()).filter((item): item is Placed<Light> => item.node instanceof Light);
  const bounds = lights.length > 0 && boundsOf(root);
  for (const light of lights) light.node.shareOnModel = bounds ? shareReaching(bounds, light) : 0;
}

/** Whether a tree has a light that is no file's. One that is switched off counts: its scene is meant to be dark. */
export function hasUserLight(root: SceneNode): boolean {
  for (const node of root.traverse()) if (node instanceof Light && node.shareOnModel === undefined) return true;
  return false;
}

/** What to multiply each light by so that no model turns white. Files' lights share one factor, and others have 1. */
export function dimmingOf(lights: readonly Light[]): (light: Light) => number {
  const amounts = lights.map((light) => (light.shareOnModel ?? 0) * light.intensity * Math.max(...light.color));
  const total = amounts.reduce((sum, amount) => sum + amount, 0);
  const strongest = amounts.reduce((most, amount) => Math.max(most, amount), 0);
  const factor = total > GLARE ? Math.min(1 / strongest, DIMMED_TOTAL / total) : 1;
  return (light) => (light.shareOnModel === undefined ? 1 : factor);
}

/** Roughly what reaches a model's middle. A lamp within the model is judged by what reaches its edge. */
function shareReaching(bounds: Bounds, { node, matrix }: Placed<Light>): number {
  if (!(node instanceof PointLight)) return 1;
  const toLight = subtract(column(matrix, 3), middleOf(bounds));
  const radius = Math.hypot(...subtract(bounds.max, bounds.min)) / 2;
  const distance = Math.max(Math.hypot(...toLight), radius);
  const offAxis = vec3.angle(toLight, column(matrix, 2)) - Math.asin(radius / distance);
  if (distance === 0 || (node instanceof SpotLight && offAxis > node.outerAngle * DEGREE)) return 0;
  return Math.max(1 - (distance / node.range) ** 4, 0) / distance ** 2;
}
