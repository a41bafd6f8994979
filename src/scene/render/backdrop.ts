import type { Rasterizer, Rect, Texture } from '../../index.js';
import { type Camera, PerspectiveCamera } from '../camera.js';
import displaySource from '../materials/display.glsl?raw';
import environmentSource from '../materials/environment.glsl?raw';
import { headerOf } from '../materials/surface.js';
import backdropSource from './backdrop.glsl?raw';
import type { Settings } from './options.js';
import type { Resources } from './resources.js';
import type { EnvironmentLight } from './surroundings.js';
import { TONE_DEFINES } from './tone-mapping.js';

/** One triangle over the whole frame. */
const VERTEX = `
uniform vec2 slopes;
out vec3 ray;
void main() {
  vec2 corner = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
  ray = vec3(corner * slopes, -1.0);
  gl_Position = vec4(corner, 0.0, 1.0);
}`;

/** Parallel rays would all see one point of the environment. */
const STAND_IN = new PerspectiveCamera();

export interface Backdrop {
  light: EnvironmentLight;
  panorama: Texture | undefined;
  camera: Camera;
  settings: Settings;
  viewport: Rect;
}

export function drawBackdrop(rasterizer: Rasterizer, resources: Resources, backdrop: Backdrop): void {
  const { light, panorama, camera, settings, viewport } = backdrop;
  const header = headerOf({
    ...light.defines,
    PANORAMA: Boolean(panorama),
    ...TONE_DEFINES[settings.toneMapping ?? 'neutral'],
  });
  const fragment = header + displaySource + environmentSource + backdropSource;
  const aspect = viewport.width / viewport.height;
  const projection = (camera instanceof PerspectiveCamera ? camera : STAND_IN).projectionMatrix(aspect, 1, 2);
  const slopes = [1 / projection[0], 1 / projection[5]];
  rasterizer.draw({
    program: resources.program(backdropSource, header, () => ({ vertex: header + VERTEX, fragment })),
    uniforms: { ...light.uniforms, panorama, slopes, exposure: settings.exposure },
    count: 3,
    viewport,
    depthTest: false,
  });
}
