import type { Image } from '../../core/image.js';
import { type Decoder, decodeToKeep } from '../../formats/image/decode.js';
import type { ModelImage } from '../../formats/model.js';
import { shrinkIfFlat } from './texture-budget.js';

/** Below this, starting a thread takes longer than it saves. */
const PIXELS_WORTH_A_THREAD = 6_000_000;
/** Enough that the other thread seldom waits for work; more would only hold more pixels. */
const IMAGES_AHEAD = 4;

/** Another thread to decode on. */
export interface RemoteDecoder {
  decode: Decoder;
  /** Says that no more images follow. */
  stop(): void;
  /** Says that the images under way are no longer wanted either. */
  cancel(): Promise<void>;
}

/** Hands out a model's decoded images in order. With another thread, the next few are always on their way. */
export class DecodeQueue {
  readonly images: readonly ModelImage[];
  readonly #waiting: ModelImage[];
  readonly #here: Decoder;
  readonly #remote: RemoteDecoder | undefined;
  readonly #started: (Promise<Image | undefined> | undefined)[] = [];
  #taken = 0;
  #isStopped = false;

  constructor(images: ModelImage[], here: Decoder = decodeToKeep, remote?: RemoteDecoder) {
    this.images = images;
    this.#here = shrinking(here);
    this.#waiting = images.toReversed();
    const pixels = images.reduce((sum, image) => sum + image.pixels, 0);
    if (remote && pixels >= PIXELS_WORTH_A_THREAD) {
      this.#remote = remote;
      for (let image = 0; image < IMAGES_AHEAD; image++) this.#startNext(remote);
    } else remote?.stop();
  }

  /** Whether this thread is free while the images decode. */
  get isRemote(): boolean {
    return this.#remote !== undefined;
  }

  async next(): Promise<Image | undefined> {
    const { fallbacks = [] } = this.images[this.#taken++];
    let image = await this.#firstChoice();
    // On this thread, as the other may have been told that no more images follow.
    for (const read of fallbacks) image ??= await (await read())?.decode(this.#here);
    return image;
  }

  async #firstChoice(): Promise<Image | undefined> {
    if (!this.#remote) return this.#waiting.pop()?.decode(this.#here);
    const image = await this.#started.shift();
    this.#startNext(this.#remote);
    return image;
  }

  #startNext(remote: RemoteDecoder): void {
    // An image may ask for one file after another. A request after the stop would start a thread that nothing ends.
    const decode: Decoder = (bytes, options) =>
      (this.#isStopped ? this.#here : shrinking(remote.decode))(bytes, options);
    const image = this.#waiting.pop()?.decode(decode);
    // It may fail before its turn comes, or after another has ended the model. Unheard, that would end the process.
    image?.catch(() => {});
    this.#started.push(image);
    this.#isStopped = this.#waiting.length === 0;
    if (this.#isStopped) remote.stop();
  }
}

/** Shrinks as part of decoding, so that no flat image waits in the queue or is converted at its full size. */
function shrinking(decode: Decoder): Decoder {
  return (bytes, options) => decode(bytes, options).then(shrinkIfFlat);
}
