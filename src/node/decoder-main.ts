// The other end of DecoderThread.

import { on } from 'node:events';
import { type MessagePort, parentPort } from 'node:worker_threads';
import { decodeForUpload } from '../formats/image/decode.js';

const port = parentPort as MessagePort;
for await (const [request] of on(port, 'message')) {
  if (!request) break;
  const image = await decodeForUpload(request.bytes, request.options).catch(() => undefined);
  port.postMessage(image, image ? [image.data.buffer] : []);
}
