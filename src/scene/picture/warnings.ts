import type { Color, Image } from '../../core/image.js';
import { dimmingOf } from '../file-lights.js';
import type { LoadedModel } from '../load.js';
import type { Vec3 } from '../math.js';
import { Mesh } from '../mesh/mesh.js';
import type { SceneNode } from '../node.js';
import type { PictureOptions } from './options.js';
import type { Timeline } from './timeline.js';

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

/** Some programs write a colour into every STL, which a user cannot know. */
export function colorWarnings({ root }: LoadedModel, color: Vec3 | undefined): string[] {
  if (!color) return [];
  const hasColor = (node: SceneNode) =>
    node instanceof Mesh && node.material.color.every((value, at) => value === color[at]);
  return [...root.traverse()].some(hasColor)
    ? []
    : ['the colour is not used: the model has materials or colours of its own'];
}

export function blankWarning(model: LoadedModel, options: PictureOptions, timeline: Timeline, view?: string): string {
  const outOfView = options.eye || options.pose || options.camera !== undefined ? 'out of view, ' : '';
  const hint = model.animations.length > 0 && !timeline.poses ? '; try another time in its animation' : '';
  return `the ${view ? `${view} view` : 'picture'} is blank: the model is ${outOfView}too thin or too faint to see${hint}`;
}

/** A translucent background is stored multiplied by its alpha, so it is compared so, to within that rounding. */
export function showsOnly(background: Color | 'environment', { data }: Image): boolean {
  if (typeof background !== 'object') return false;
  for (let at = 4; at < data.length; at++) if (data[at] !== data[at & 3]) return false;
  const weight = (channel: number) => (channel < 3 ? background[3] : 1);
  return background.every((value, channel) => Math.abs(255 * value - data[channel]) * weight(channel) < 1.5);
}
