// Decoding a model's images is most of a picture's time, so a second core does it while the first uploads them.

import { Worker } from 'node:worker_threads';
import type { Image } from '../core/image.js';
import { decodeImage } from '../formats/image/decode.js';

export class DecoderThread {
  readonly #script: URL;
  #worker: Worker | undefined;
  /** Answers come in the order of the requests. */
  #waiting: ((image: Image | undefined) => void)[] = [];

  /** `script` is decoder-main.ts, built. */
  constructor(script: URL) {
    this.#script = script;
  }

  /** Whatever goes wrong there is tried again here, which gives the right error. */
  readonly decode = async (bytes: Uint8Array): Promise<Image> => {
    const copy = new Uint8Array(bytes);
    const image = await new Promise<Image | undefined>((resolve) => {
      this.#worker ??= this.#spawn();
      this.#worker.ref();
      this.#waiting.push(resolve);
      this.#worker.postMessage(copy, [copy.buffer]);
    }).catch(() => undefined);
    return image ?? decodeImage(bytes);
  };

  /** Gives it a head start. Until it has work, it does not keep the process alive. */
  start(): void {
    this.#worker ??= this.#spawn();
    this.#worker.unref();
  }

  /** Ends the thread once it has answered, which gives the codecs' memory back. A later image starts a new one. */
  readonly stop = (): void => {
    this.#worker?.postMessage(null);
    this.#worker = undefined;
  };

  #spawn(): Worker {
    const waiting: ((image: Image | undefined) => void)[] = [];
    const worker = new Worker(this.#script, { execArgv: [] });
    this.#waiting = waiting;
    worker.on('message', (image) => waiting.shift()?.(image));
    worker.on('error', () => {});
    worker.on('exit', () => {
      if (this.#worker === worker) this.#worker = undefined;
      for (const resolve of waiting.splice(0)) resolve(undefined);
    });
    return worker;
  }
}
