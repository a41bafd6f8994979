import { ArgumentError } from '../../core/errors.js';
import type { HdrImage } from '../../core/image.js';
import { checkOptions } from '../../core/validate.js';

export type EnvironmentOptions = Partial<Environment>;

const OPTIONS = new Set(['image', 'intensity', 'rotation', 'followsCamera']);

/** Light that arrives from all around, from infinitely far. */
export class Environment {
  /** An equirectangular panorama with +y at its top and +x in its middle. Without one, the built-in studio. */
  readonly image: HdrImage | undefined;
  intensity: number;
  /** Degrees, counter-clockwise about y. */
  rotation: number;
  /** Whether it turns with the camera, so that every view is lit alike. By default the studio does. */
  followsCamera: boolean;

  constructor(options: EnvironmentOptions = {}) {
    checkOptions('Environment', options, OPTIONS);
    const { image, intensity = 1, rotation = 0, followsCamera = !image } = options;
    if (image !== undefined) checkPanorama(image);
    this.image = image;
    this.intensity = intensity;
    this.rotation = rotation;
    this.followsCamera = followsCamera;
  }
}

function checkPanorama(image: HdrImage): void {
  const channels = image?.data?.length / (image?.width * image?.height);
  if (image?.data instanceof Float32Array && (channels === 3 || channels === 4)) return;
  throw new ArgumentError(
    'the image of an Environment must be { width, height, data }, with a Float32Array of 3 or 4 numbers a pixel',
  );
}
