import { GL } from '../constants.js';
import type { Feature } from '../feature.js';

export const contextBasics: Feature = {
  properties: { canvas: { get: ({ host }) => host.canvas } },
  calls: {
    'getContextAttributes()': ({ attributes }) => ({ ...attributes }),
    '[WhileLost] isContextLost()': ({ lost }) => lost,
    '[WhileLost] getError()': (context) => context.takeError(),
    'flush()'() {},
    'finish()'({ device }) {
      device.backend.takeCounters();
      device.backend.endFrame();
    },
  },
  parameters: {
    [GL.VENDOR]: () => 'rastra',
    [GL.RENDERER]: () => 'rastra WebGL',
    [GL.VERSION]: ({ version }) => `WebGL ${version}.0 (rastra)`,
    [GL.SHADING_LANGUAGE_VERSION]: ({ version }) => `WebGL GLSL ES ${version === 1 ? '1.0' : '3.00'} (rastra)`,
  },
};
