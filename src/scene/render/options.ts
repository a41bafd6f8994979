import type { Color } from '../../core/image.js';
import type { Environment } from '../environment/environment.js';

export const TONE_MAPPINGS = ['neutral', 'none'] as const;
export const VIEWS = ['shaded', 'depth', 'normals', 'mip-levels', 'overdraw'] as const;

export interface RenderOptions {
  /** sRGB with straight alpha, as the picture will hold it. By default transparent. */
  background?: Color | 'environment';
  /** Lights the scene along with its own lights. `null` also turns off the default lighting. */
  environment?: Environment | null;
  /** Multiplies the light of lit surfaces and of the environment. By default 1. */
  exposure?: number;
  /** By default, Khronos PBR Neutral for physically based materials, and none for Phong ones. */
  toneMapping?: (typeof TONE_MAPPINGS)[number];
  /** Whether lights cast shadows on meshes. */
  shadows?: boolean;
  /** A soft shadow on an unseen floor under the scene: `true`, or its opacity from 0 to 1. */
  groundShadow?: boolean | number;
  /** `true` draws only the edges of triangles, and `overlay` draws them over the surface. */
  wireframe?: boolean | 'overlay';
  /** What the pixels show. */
  view?: (typeof VIEWS)[number];
}
