import { LimitError, ModelError, RastraError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { quote } from '../core/quote.js';
import { memoize } from '../core/remember.js';
import type { SideFileReader } from '../paths/side-file.js';
import { decodeImage, inspectImage } from './image/decode.js';
import type { ImageDecoder, ModelImage } from './model.js';
import { PixelBudget } from './pixel-budget.js';
import type { Warnings } from './warnings.js';

/** The files that one model names. Each is read once, and one that cannot be used becomes a warning. */
export class SideFiles {
  readonly #reader: SideFileReader;
  readonly #warnings: Warnings;
  readonly #results = new Map<string, Uint8Array | Error>();
  readonly #images = new Map<Uint8Array, ModelImage>();
  #pixels = 0;
  readonly #budget = new PixelBudget();
  /** What a file took up as it was handed over, which may be packed. Budgets grow with this, and not with its length. */
  readonly storedSize: (bytes: Uint8Array) => number;
  readonly #count = memoize((bytes: Uint8Array) =>
    this.#budget.addFile(Math.min(bytes.length, this.storedSize(bytes))),
  );

  constructor(
    model: Uint8Array,
    reader: SideFileReader | undefined,
    storedSize: SideFiles['storedSize'],
    warnings: Warnings,
  ) {
    this.storedSize = storedSize;
    this.#count(model);
    this.#reader = reader ?? noSideFiles;
    this.#warnings = warnings;
  }

  async read(path: string): Promise<Uint8Array | Error> {
    const result = this.#results.get(path) ?? (await this.#attempt(path));
    this.#results.set(path, result);
    return result;
  }

  async #attempt(path: string): Promise<Uint8Array | Error> {
    let failure: Error | undefined;
    try {
      const bytes = await this.#reader(path);
      if (bytes) {
        this.#count(bytes);
        return bytes;
      }
    } catch (error) {
      failure = error instanceof Error ? error : new Error(String(error));
    }
    failure ??= new Error('file not found');
    return path.includes('\uFFFD') ? new Error(`${failure.message}; save the file that names it as UTF-8`) : failure;
  }

  /** The image at the first of `paths` that can be read. Only its header is looked at now. */
  async image(name: string, paths: readonly string[]): Promise<ModelImage | undefined> {
    let firstError: Error | undefined;
    for (const path of paths) {
      const bytes = await this.read(path);
      if (!(bytes instanceof Error)) return this.#images.get(bytes) ?? this.#addImage(name, bytes);
      firstError ??= bytes;
    }
    this.#warnings.add(`texture ${quote(name)} is left out: ${firstError?.message}`);
    return undefined;
  }

  /** An image that lies within the model's own file or buffers. */
  embeddedImage(name: string, bytes: Uint8Array): ModelImage | undefined {
    return this.#images.get(bytes) ?? this.#addImage(name, bytes);
  }

  #addImage(name: string, bytes: Uint8Array): ModelImage | undefined {
    const leaveOut = (error: unknown): undefined => {
      if (!(error instanceof RastraError)) throw error;
      this.#warnings.add(`texture ${quote(name)} is left out: ${error.message}`);
    };
    let pixels: number;
    try {
      const { width, height } = inspectImage(bytes);
      pixels = width * height;
      if (this.#pixels + pixels > LIMITS.modelPixels) {
        throw new LimitError(`the model's images have more than ${LIMITS.modelPixels} pixels in all`);
      }
      this.#pixels += pixels;
    } catch (error) {
      return leaveOut(error);
    }
    const decode = async (decoder: ImageDecoder) => {
      this.#budget.spend(pixels);
      return decoder(bytes);
    };
    const image: ModelImage = { name, pixels, decode: (decoder = decodeImage) => decode(decoder).catch(leaveOut) };
    this.#images.set(bytes, image);
    return image;
  }
}

function noSideFiles(): never {
  throw new ModelError('the model was given without side files', 'FILE_ACCESS');
}
