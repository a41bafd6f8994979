import type { Image } from '../../core/image.js';
import type { ImageDecoder, ModelImage } from '../../formats/model.js';

/** Below this, starting a thread takes longer than it saves. */
const PIXELS_WORTH_A_THREAD = 6_000_000;
/** Enough that the other thread seldom waits for work; more would only hold more pixels. */
const IMAGES_AHEAD = 2;

/** Another thread to decode on. */
export interface RemoteDecoder {
  decode: ImageDecoder;
  /** Says that no more images follow. */
  stop(): void;
}

export interface Elsewhere extends RemoteDecoder {
  /** What to do on this thread until the first image is there. */
  meanwhile(): void;
}

/** Gives a function that decodes the next image. With `elsewhere`, the following ones are on their way already. */
export function decodeInOrder(images: ModelImage[], elsewhere?: Elsewhere): () => Promise<Image | undefined> {
  const waiting = images.toReversed();
  const pixels = images.reduce((sum, image) => sum + image.pixels, 0);
  if (!elsewhere || pixels < PIXELS_WORTH_A_THREAD) {
    elsewhere?.stop();
    return async () => waiting.pop()?.decode();
  }

  const start = () => {
    const image = waiting.pop()?.decode(elsewhere.decode);
    // It may fail before its turn comes, or after another has ended the model. Unheard, that would end the process.
    image?.catch(() => {});
    if (waiting.length === 0) elsewhere.stop();
    return image;
  };
  const started = Array.from({ length: IMAGES_AHEAD }, start);
  elsewhere.meanwhile();
  return async () => {
    const image = await started.shift();
    started.push(start());
    return image;
  };
}
