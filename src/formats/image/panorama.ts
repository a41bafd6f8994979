import type { HdrImage } from '../../core/image.js';
import { srgbToLinear } from '../../core/srgb.js';
import { allocate, typedArrayName } from '../../core/validate.js';
import { decodeImage, explainFailure, inspectImage } from './decode.js';
import { decodeHdr, isHdr } from './hdr.js';

/** Decodes Radiance HDR, EXR, or any file that `decodeImage` reads, to linear light. Other formats are taken as sRGB. */
export async function decodePanorama(bytes: Uint8Array): Promise<HdrImage> {
  if (typedArrayName(bytes) === 'Uint8Array' && isHdr(bytes)) return decodeHdr(bytes);
  if (inspectImage(bytes).format.name === 'EXR') {
    return explainFailure('EXR', async () => (await import('./exr.js')).decodeLight(bytes));
  }
  const { width, height, data: encoded } = await decodeImage(bytes);
  const light = Float32Array.from({ length: 256 }, (_, byte) => srgbToLinear(byte / 255));
  const data = allocate(`a ${width}×${height} panorama`, Float32Array, encoded.length);
  for (let at = 0; at < data.length; at++) data[at] = at % 4 === 3 ? 1 : light[encoded[at]];
  return { width, height, data };
}
