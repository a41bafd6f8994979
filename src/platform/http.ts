// One GET request. Node's `fetch` takes a compressed or chunked body that stops short for a whole one, and hides the
// bytes that would tell, so in Node the request goes through `node:http` and `node:zlib`, which both check.

import type { IncomingMessage } from 'node:http';
import type { Readable, Transform } from 'node:stream';
import { isNode } from './node.js';

export interface Reply {
  status: number;
  header(name: string): string | undefined;
  /** Decompressed. It throws if the body is cut short. */
  body: AsyncIterable<Uint8Array>;
  /** Drops what is left of the body. */
  close(): void;
}

const HEADERS = { accept: '*/*', 'accept-encoding': 'gzip, deflate, br', 'user-agent': 'rastra' };
const MAX_ENCODINGS = 5;

/** Follows no redirect. */
export function request(url: URL, signal: AbortSignal): Promise<Reply> {
  return isNode() && /^https?:$/.test(url.protocol) ? requestInNode(url, signal) : requestByFetch(url, signal);
}

async function requestByFetch(url: URL, signal: AbortSignal): Promise<Reply> {
  const { type, status, headers, body } = await fetch(url, { redirect: 'manual', signal });
  if (type === 'opaqueredirect') throw new Error('it redirects, and a browser does not say where; give the final URL');
  const reader = body?.getReader();
  // Safari's streams are not iterable.
  async function* chunks() {
    for (let next = await reader?.read(); next?.value; next = await reader?.read()) yield next.value;
  }
  const close = () => void reader?.cancel().catch(() => {});
  return { status, header: (name) => headers.get(name) ?? undefined, body: chunks(), close };
}

async function requestInNode(url: URL, signal: AbortSignal): Promise<Reply> {
  const message = await send(url, signal);
  return {
    status: message.statusCode ?? 0,
    header: (name) => message.headers[name]?.toString(),
    body: decompress(message, signal),
    close: () => message.destroy(),
  };
}

function send(url: URL, signal: AbortSignal): Promise<IncomingMessage> {
  const http =
    url.protocol === 'https:' ? process.getBuiltinModule('node:https') : process.getBuiltinModule('node:http');
  return new Promise((resolve, reject) => {
    let isAnswered = false;
    const outgoing = http.get(url, { headers: HEADERS, signal }, (message) => {
      isAnswered = true;
      resolve(message);
    });
    outgoing.on('error', (error: NodeJS.ErrnoException) => {
      // A server may close an idle connection while a large model is being parsed.
      if (!isAnswered && outgoing.reusedSocket && error.code === 'ECONNRESET') resolve(send(url, signal));
      else reject(error);
    });
  });
}

async function* decompress(message: IncomingMessage, signal: AbortSignal): AsyncGenerator<Uint8Array> {
  const { pipeline } = process.getBuiltinModule('node:stream');
  // Servers also put such things as "utf-8" in this header.
  const encodings = message.headers['content-encoding']?.toLowerCase().match(/\b(gzip|deflate|br)\b/g) ?? [];
  if (encodings.length > MAX_ENCODINGS) throw new Error(`it is compressed more than ${MAX_ENCODINGS} times`);
  try {
    let body: Readable = message;
    // An error reaches the last stream too, and is thrown from there.
    for (const encoding of encodings.reverse()) body = pipeline(body, await decompressorFor(encoding, body), () => {});
    for await (const chunk of body) {
      signal.throwIfAborted();
      yield chunk;
    }
    // A body that ends with its connection would seem complete when the signal closes that.
    signal.throwIfAborted();
  } catch (cause) {
    throw new Error(`the download is cut short or damaged (${(cause as Error).message})`);
  }
}

async function decompressorFor(encoding: string, body: Readable): Promise<Transform> {
  const zlib = process.getBuiltinModule('node:zlib');
  if (encoding === 'gzip') return zlib.createGunzip();
  if (encoding === 'br') return zlib.createBrotliDecompress();
  // Some servers leave out the zlib header of "deflate", whose first four bits hold 8 (RFC 1950).
  for await (const first of body.iterator({ destroyOnReturn: false })) {
    const inflate = (first[0] & 15) === 8 ? zlib.createInflate() : zlib.createInflateRaw();
    inflate.write(first);
    return inflate;
  }
  throw new Error('it is empty');
}
