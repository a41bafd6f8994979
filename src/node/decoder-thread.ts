// Decoding a model's images is most of a picture's time, so a second core does it while the first uploads them.

import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { Image } from '../core/image.js';
import { decodeForUpload } from '../formats/image/decode.js';
import type { DecodeOptions } from '../formats/image/pixels.js';

/** decoder-main.ts, built. Once this code is bundled, the name must not be that of one of the program's own files. */
const SCRIPT = './rastra-decoder.js';

export class DecoderThread {
  readonly #entry: string;
  #worker: Worker | undefined;
  /** The same, but kept while it answers its last requests. */
  #latest: Worker | undefined;
  /** Answers come in the order of the requests. */
  #waiting: ((image: Image | undefined) => void)[] = [];

  /** `entry` is the URL of one of the package's entry files. With one core there is no thread to give. */
  static beside(entry: string): DecoderThread | undefined {
    return availableParallelism() > 1 ? new DecoderThread(entry) : undefined;
  }

  private constructor(entry: string) {
    this.#entry = entry;
  }

  /** Whatever goes wrong there is tried again here: that gives the right error, and works if a bundler lost the script. */
  readonly decode = async (bytes: Uint8Array, options?: DecodeOptions): Promise<Image> => {
    const copy = new Uint8Array(bytes);
    const image = await new Promise<Image | undefined>((resolve) => {
      this.#worker ??= this.#spawn();
      this.#worker.ref();
      this.#waiting.push(resolve);
      this.#worker.postMessage({ bytes: copy, options }, [copy.buffer]);
    }).catch(() => undefined);
    return image ?? decodeForUpload(bytes, options);
  };

  /** Gives it a head start. Until it has work, it does not keep the process alive. */
  start(): void {
    try {
      this.#worker ??= this.#spawn();
      this.#worker.unref();
    } catch {
      // Threads are forbidden, as `decode` will find.
    }
  }

  /** Ends the thread once it has answered, which gives the codecs' memory back. A later image starts a new one. */
  stop(): void {
    this.#worker?.postMessage(null);
    this.#worker = undefined;
  }

  /** Ends the thread now. The images that it was asked for never come. */
  async cancel(): Promise<void> {
    this.#waiting.length = 0;
    this.#worker = undefined;
    await this.#latest?.terminate();
  }

  #spawn(): Worker {
    const waiting: ((image: Image | undefined) => void)[] = [];
    // The program's own flags and NODE_OPTIONS would load its preloads into the thread.
    const worker = new Worker(new URL(SCRIPT, this.#entry), { execArgv: [], env: {} });
    this.#waiting = waiting;
    this.#latest = worker;
    worker.on('message', (image) => waiting.shift()?.(image));
    worker.on('error', () => {});
    worker.on('exit', () => {
      if (this.#worker === worker) this.#worker = undefined;
      for (const resolve of waiting.splice(0)) resolve(undefined);
    });
    return worker;
  }
}
