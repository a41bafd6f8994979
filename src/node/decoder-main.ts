// The other end of DecoderThread.

import { on } from 'node:events';
import { type MessagePort, parentPort } from 'node:worker_threads';
import { decodeForUpload } from '../formats/image/decode.js';

const port = parentPort as MessagePort;
for await (const [bytes] of on(port, 'message')) {
  if (!bytes) break;
  const image = await decodeForUpload(bytes).catch(() => undefined);
  port.postMessage(image, image ? [image.data.buffer] : []);
}
