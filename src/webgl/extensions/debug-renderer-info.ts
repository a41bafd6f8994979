import type { Extension } from '../feature.js';

const UNMASKED_VENDOR_WEBGL = 0x9245;
const UNMASKED_RENDERER_WEBGL = 0x9246;

export const debugRendererInfo: Extension = {
  name: 'WEBGL_debug_renderer_info',
  constants: { UNMASKED_VENDOR_WEBGL, UNMASKED_RENDERER_WEBGL },
  parameters: {
    [UNMASKED_VENDOR_WEBGL]: () => 'rastra',
    [UNMASKED_RENDERER_WEBGL]: ({ device }) => `rastra (${device.backendName})`,
  },
};
