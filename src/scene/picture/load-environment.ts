import { ModelError } from '../../core/errors.js';
import { decodePanorama } from '../../formats/image/index.js';
import { Environment } from '../environment/environment.js';
import { openSource } from '../source.js';
import type { PictureOptions } from './options.js';

/** As a frame takes it: undefined for the default lighting, and null for none. */
export async function loadEnvironment(options: PictureOptions): Promise<Environment | null | undefined> {
  const { environment, timeout, maxDownload, onInput } = options;
  if (environment === undefined || environment instanceof Environment) return environment;
  if (environment === 'none') return null;
  if (environment === 'studio') return new Environment();
  try {
    const { bytes } = await openSource(environment, { timeout, maxDownload, onInput });
    return new Environment({ image: await decodePanorama(bytes) });
  } catch (cause) {
    if (!(cause instanceof ModelError)) throw cause;
    throw new ModelError(
      `the environment cannot be used: ${cause.message}`,
      cause.code as 'MODEL_INVALID' | 'FILE_ACCESS',
      { cause },
    );
  }
}
