import type { Color } from '../../core/image.js';
import { checkOptions, flag, integer, invalid, isFraction, oneOf } from '../../core/validate.js';
import type { RenderTarget } from '../../index.js';
import { type Background, backgroundOf } from '../colors.js';
import { type EdgeOptions, type EdgeSettings, edgeSettingsOf } from '../edges/options.js';
import { Environment } from '../environment/environment.js';
import { checkBetween } from '../math.js';
import { type Section, type SectionSettings, sectionSettingsOf } from '../section/options.js';
import { checkTarget, isFloat } from './output.js';

export const TONE_MAPPINGS = ['neutral', 'aces', 'none'] as const;
export const VIEWS = ['shaded', 'depth', 'normals', 'mip-levels', 'overdraw'] as const;

export interface RenderOptions {
  /** By default the rasterizer's frame. A float one gets linear light, by default with no tone mapping. */
  target?: RenderTarget;
  /** `#rrggbb`, or sRGB with straight alpha as four numbers. By default transparent. */
  background?: Background;
  /** Lights the scene along with its own lights. `null` also turns off the default lighting. */
  environment?: Environment | null;
  /** Multiplies the light of lit surfaces and of the environment. Without it, a file's lights may be dimmed. */
  exposure?: number;
  /** Whether a file's lights are dimmed if they would turn it white. By default only without an `exposure`. */
  dimFileLights?: boolean;
  /** Khronos PBR Neutral, ACES or clipping. By default the first for physically based materials, and none for Phong. */
  toneMapping?: (typeof TONE_MAPPINGS)[number];
  /** Whether lights cast shadows on meshes. */
  shadows?: boolean;
  /** Whether meshes block the light that comes from all around, and bounce some of it. */
  occlusion?: boolean;
  /** The width of a light's shadow map in texels, by default 1024. A point light has six of half the width. */
  shadowMapSize?: number;
  /** A soft shadow on an unseen floor under the scene: `true`, or its opacity from 0 to 1. */
  groundShadow?: boolean | number;
  /** `true` draws only the edges of triangles, and `overlay` draws them over the surface. */
  wireframe?: boolean | 'overlay';
  /** Draws creases, borders and silhouettes as lines. */
  edges?: boolean | EdgeOptions;
  /** Cuts away all on one side of a plane in the world, and caps the solids that it cuts. */
  section?: Section;
  /** What the pixels show. */
  view?: (typeof VIEWS)[number];
  /** Multiplies the widths of points and lines, for a frame that will be shown smaller. By default 1. */
  pixelRatio?: number;
}

type Unset = 'target' | 'environment' | 'toneMapping';

/** The options, checked and with their defaults. `groundShadow` is an opacity. */
export type Settings = Required<Omit<RenderOptions, Unset | 'background' | 'edges' | 'section'>> &
  Pick<RenderOptions, Unset> & {
    background: Color | 'environment';
    groundShadow: number;
    edges?: EdgeSettings;
    section?: SectionSettings;
  };

const OPTIONS = new Set<keyof RenderOptions>([
  'target',
  'background',
  'environment',
  'exposure',
  'dimFileLights',
  'toneMapping',
  'shadows',
  'occlusion',
  'shadowMapSize',
  'groundShadow',
  'wireframe',
  'edges',
  'section',
  'view',
  'pixelRatio',
]);
const GROUND_OPACITY = 0.7;

export function settingsOf(options: RenderOptions): Settings {
  checkOptions('render', options, OPTIONS);
  const { target, environment, exposure = 1, pixelRatio = 1 } = options;
  if (target !== undefined) checkTarget(target);
  const { toneMapping = target && isFloat(target) ? 'none' : undefined } = options;
  const { shadows = false, shadowMapSize = 1024, groundShadow = false, wireframe = false, view = 'shaded' } = options;
  if (environment !== undefined && environment !== null && !(environment instanceof Environment)) {
    throw invalid('environment', 'an Environment or null', environment);
  }
  checkBetween('exposure', exposure, 0);
  checkBetween('pixelRatio', pixelRatio, 0);
  if (typeof groundShadow !== 'boolean' && !isFraction(groundShadow)) {
    throw invalid('groundShadow', 'a boolean, or an opacity from 0 to 1', groundShadow);
  }
  return {
    target,
    background: backgroundOf('background', options.background),
    environment,
    exposure,
    dimFileLights: flag('dimFileLights', options.dimFileLights ?? options.exposure === undefined),
    pixelRatio,
    toneMapping: toneMapping === undefined ? undefined : oneOf('toneMapping', toneMapping, TONE_MAPPINGS),
    shadows: flag('shadows', shadows),
    occlusion: flag('occlusion', options.occlusion ?? false),
    shadowMapSize: integer('shadowMapSize', shadowMapSize, 16, 8192),
    groundShadow: groundShadow === true ? GROUND_OPACITY : Number(groundShadow),
    wireframe: oneOf('wireframe', wireframe, [false, true, 'overlay'] as const),
    edges: edgeSettingsOf('edges', options.edges),
    section: options.section === undefined ? undefined : sectionSettingsOf('section', options.section),
    view: oneOf('view', view, VIEWS),
  };
}
