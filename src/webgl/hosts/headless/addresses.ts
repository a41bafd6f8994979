// Reads what a URL or a path names, in Node.

import { quote } from '../../../core/quote.js';
import { pathOfFileUrl, reasonOf } from '../../../platform/node.js';
import { defineGlobal, wrapMethod } from '../patch.js';
import { fetchFile, isAsset, readFile } from './file-access.js';

/** A scheme has two letters or more, which tells it from a drive. */
const isUrl = (address: string): boolean => /^[a-z][a-z\d+.-]+:/i.test(address);

const urlOf = (address: string): string =>
  isUrl(address) ? address : process.getBuiltinModule('node:url').pathToFileURL(address).href;

/** Only HTTP needs `fetch`, which Jest's jsdom lacks. */
export async function readAddress(address: string): Promise<Uint8Array> {
  const { Buffer, resolveObjectURL } = process.getBuiltinModule('node:buffer');
  const url = urlOf(address);
  const base64 = /^data:[^,]*;base64,/i.exec(url);
  if (base64) return new Uint8Array(Buffer.from(decodeURIComponent(url.slice(base64[0].length)), 'base64'));
  if (/^file:/i.test(url)) return readFile(pathOfFileUrl(url));
  // A blob is looked up before anything is awaited, since its URL may be revoked straight after it is used.
  const blob = resolveObjectURL(url);
  if (blob) return new Uint8Array(await blob.arrayBuffer());
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

function assetUrl(input: unknown): string | undefined {
  const url = URL.parse(urlOf(String((input as Request | undefined)?.url ?? input)));
  return url?.protocol === 'file:' && !url.host && isAsset(url.pathname) ? url.href : undefined;
}

/** Libraries load models with `fetch`, which in Node refuses paths and `file:` URLs. */
export function letFetchReadAssets(): void {
  if (typeof Request !== 'function') return;
  wrapMethod(globalThis, 'fetch', (native) => (_, ...args) => {
    const url = assetUrl(args[0]);
    if (!url) return native(globalThis, ...args);
    return fetchFile(url, args[0] instanceof Request).then(
      (bytes) => new Response(bytes as Uint8Array<ArrayBuffer>, { headers: { 'content-length': `${bytes.length}` } }),
      (cause) => Promise.reject(new TypeError(`cannot read ${quote(url)}: ${reasonOf(cause)}`, { cause })),
    );
  });
  const takingPaths = new Proxy(Request, {
    construct: (native, [input, ...rest], newTarget) =>
      Reflect.construct(native, [(typeof input === 'string' && assetUrl(input)) || input, ...rest], newTarget),
  });
  defineGlobal('Request', takingPaths);
}
