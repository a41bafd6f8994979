// What lies behind the scene: a colour, or the environment as a backdrop.

import type { Color } from '../../core/image.js';
import type { DrawOptions, RenderTarget } from '../../index.js';
import { unproject } from '../calibration.js';
import { PerspectiveCamera } from '../camera.js';
import displaySource from '../materials/display.glsl?raw';
import environmentSource from '../materials/environment.glsl?raw';
import backdropSource from './backdrop.glsl?raw';
import { DEFAULT_ENVIRONMENT } from './frame-lighting.js';
import { drawAllOver, type ShaderInputs } from './full-screen.js';
import { colorFor, isLinear } from './output.js';
import type { Destination, FrameContext } from './passes.js';
import { TONE_DEFINES } from './tone-mapping.js';

const BACKDROP = `${displaySource}${environmentSource}${backdropSource}
in vec2 corner;
out vec4 fragColor;
void main() { fragColor = vec4(encodeOutput(expose(backdropLight(rayThrough(corner)))), 1.0); }`;
const FILL = `
uniform vec4 color;
out vec4 fragColor;
void main() { fragColor = color; }`;

/** Parallel rays would all see one point of the environment. */
const STAND_IN = new PerspectiveCamera();
const UNDER = { source: 'one-minus-destination-alpha', destination: 'one' } as const;

/** Clears a destination to the background. */
export function drawBackground(context: FrameContext, { target, viewport }: Destination): void {
  const { background, view } = context.settings;
  context.retained.rasterizer.clear({ target, color: clearColorOf(context, target) });
  if (view === 'shaded' && background === 'environment') drawBackdrop(context, { target, viewport });
}

/** Puts the background behind what has been drawn on transparent black. */
export function drawBackgroundUnder(context: FrameContext, { target, viewport }: Destination): void {
  const state = { target, viewport, blend: UNDER };
  const color = clearColorOf(context, target);
  if (context.settings.background === 'environment') drawBackdrop(context, state);
  else if (color[3] > 0) drawAllOver(context.retained, FILL, { uniforms: { color: Float32Array.from(color) } }, state);
}

/** What backdrop.glsl needs besides the environment's light. */
export function backdropInputs({ retained, settings, camera, aspect }: FrameContext): ShaderInputs {
  const panorama = retained.surroundings(settings.environment ?? DEFAULT_ENVIRONMENT).panorama();
  const projection = (camera.isPerspective ? camera : STAND_IN).projectionMatrix(aspect, 1, 2);
  const backdropLens = Float32Array.of(1 / projection[0], 1 / projection[5], ...unproject(projection, [0, 0], 1));
  return {
    defines: { PANORAMA: Boolean(panorama) },
    uniforms: { ...(panorama && { panorama }), backdropLens },
  };
}

/** Multiplied by its alpha. */
function clearColorOf({ settings: { background, view } }: FrameContext, target: RenderTarget): Color {
  const [red, green, blue, alpha] = background === 'environment' ? [0, 0, 0, 1] : colorFor(target, background);
  const scale = view === 'overdraw' ? 0 : alpha;
  return [red * scale, green * scale, blue * scale, alpha];
}

function drawBackdrop(context: FrameContext, state: Partial<DrawOptions> & { target: RenderTarget }): void {
  const { retained, settings, camera } = context;
  const environment = settings.environment ?? DEFAULT_ENVIRONMENT;
  const light = retained.surroundings(environment).light(environment, camera.viewMatrix());
  const own = backdropInputs(context);
  const defines = {
    ...light.defines,
    ...own.defines,
    ...TONE_DEFINES[settings.toneMapping ?? 'neutral'],
    LINEAR_OUTPUT: isLinear(state.target),
  };
  const uniforms = { ...light.uniforms, ...own.uniforms, exposure: settings.exposure };
  drawAllOver(context.retained, BACKDROP, { defines, uniforms }, state);
}
