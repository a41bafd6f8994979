// The other end of RenderThread.

import { type MessagePort, parentPort } from 'node:worker_threads';
import { takePictures } from '../scene/picture/index.js';
import { DecoderThread } from './decoder-thread.js';
import { packError } from './packed-error.js';
import { type PackedJob, unpackJob } from './packed-job.js';
import type { Answer } from './render-thread.js';

const port = parentPort as MessagePort;

port.on('message', async (job: PackedJob) => {
  try {
    const [source, options] = unpackJob(job);
    // The pool's other workers have the other cores.
    const threads = options.threads ?? 1;
    const result = await takePictures(source, { ...options, threads }, DecoderThread.beside(import.meta.url));
    const arrays = [result].flat().flatMap(Object.values).filter(ArrayBuffer.isView);
    port.postMessage({ result } satisfies Answer, [...new Set(arrays.map(({ buffer }) => buffer as ArrayBuffer))]);
  } catch (error) {
    port.postMessage({ error: packError(error) } satisfies Answer);
  }
});
