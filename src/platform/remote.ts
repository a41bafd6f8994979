// Models and side files over HTTP. The caller's URL is the only permission there is: nothing outside its folder is asked for.

import { ArgumentError, LimitError, ModelError, RastraError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { quote } from '../core/quote.js';
import { decoded } from '../core/side-file.js';
import type { ModelFile } from './files.js';
import { isUrl, sideFileCandidates, splitPath } from './side-paths.js';

export interface RemoteOptions {
  /** A URL on the model's origin: another folder that side files may lie in. */
  root?: string;
  /** Seconds for the model and its side files together. */
  timeout?: number;
  /** Bytes in the model and its side files together. */
  maxDownload?: number;
}

type RemoteFile = Pick<ModelFile, 'bytes' | 'inputs'> & Partial<ModelFile>;

const REDIRECTS = [301, 302, 303, 307, 308];
const MAX_REDIRECTS = 5;
/** One model's requests, those for files that are not there included. */
const MAX_REQUESTS = 4096;

/** Fetches a model. Its side files, and any redirect of theirs, must lie under its folder or under `root`. */
export async function openModelUrl(address: string, options: RemoteOptions = {}): Promise<RemoteFile> {
  const url = parseUrl(address);
  const root = options.root === undefined ? [] : [rootUrl(options.root, url)];
  const downloads = new Downloads(options);
  const model = await downloads
    .get(url, (next) => {
      const isUpgrade = next.protocol === 'https:' && next.host === url.host;
      if (next.origin !== url.origin && !isUpgrade) {
        throw new Error(`it redirects to another origin, ${quote(next.origin)}; to allow that, give the final URL`);
      }
    })
    .catch((cause) => {
      const message = `cannot read ${quote(address.split(/[?#]/)[0])}: ${cause.message}`;
      throw cause instanceof LimitError ? new LimitError(message) : new ModelError(message, 'FILE_ACCESS', { cause });
    });
  // A blob: or data: URL has neither a name nor a folder.
  if (!isUrl(url.href)) return { bytes: model.bytes, inputs: [] };
  const folder = new RemoteFolder(new URL('.', model.url), root, downloads);
  return { name: fileNameOf(url), bytes: model.bytes, inputs: [], readSideFile: (written) => folder.read(written) };
}

/** The last part of a URL's path, decoded if it can be. */
export function fileNameOf({ pathname }: URL): string {
  return splitPath(decoded(pathname)).at(-1) ?? '';
}

function parseUrl(address: string, base?: URL): URL {
  if (!URL.canParse(address, base)) throw new ArgumentError(`${quote(address)} is not a valid URL`);
  return new URL(address, base);
}

function rootUrl(root: string, model: URL): URL {
  const url = parseUrl(root.endsWith('/') ? root : `${root}/`, model);
  if (isUrl(root) && url.origin === model.origin) return url;
  throw new ArgumentError(`the root of a model at a URL must be a URL on the same origin, not ${quote(root)}`);
}

class RemoteFolder {
  readonly #folder: URL;
  readonly #roots: URL[];
  readonly #downloads: Downloads;
  readonly #contents = new Map<string, Promise<{ bytes: Uint8Array }>>();

  constructor(folder: URL, others: URL[], downloads: Downloads) {
    this.#folder = folder;
    this.#roots = [folder, ...others];
    this.#downloads = downloads;
  }

  async read(written: string): Promise<Uint8Array> {
    let problem: Error | undefined;
    for (const candidate of sideFileCandidates(written)) {
      try {
        const url = this.#locate(candidate);
        this.#confine(url, 'it is');
        const contents =
          this.#contents.get(url.href) ?? this.#downloads.get(url, (next) => this.#confine(next, 'it redirects'));
        this.#contents.set(url.href, contents);
        return (await contents).bytes;
      } catch (error) {
        if (error instanceof LimitError) throw error;
        problem ??= error as Error;
      }
    }
    throw new ModelError(problem?.message ?? 'file not found', 'FILE_ACCESS');
  }

  /** A path is only ever a path: it cannot add a query, or name a scheme. */
  #locate(path: string): URL {
    if (isUrl(path)) throw new Error('it is a URL, and a model may not choose what is fetched');
    return new URL(path.split('/').map(encodeURIComponent).join('/'), this.#folder);
  }

  #confine(url: URL, subject: string): void {
    // Some servers decode a path before they resolve it, or drop what follows a semicolon.
    const climbs = splitPath(decoded(decoded(url.pathname))).some((part) => /^\.\.(;|$)/.test(part));
    const isUnder = (root: URL) => url.origin === root.origin && url.pathname.startsWith(root.pathname);
    if (!climbs && this.#roots.some(isUnder)) return;
    throw new Error(
      `${subject} outside the model's folder; to allow it, name a wider one with --root (the root option)`,
    );
  }
}

/** The requests of one model, which share its time and its bytes. */
class Downloads {
  readonly #timeout: number;
  readonly #maxBytes: number;
  readonly #deadline: AbortSignal;
  #bytes = 0;
  #requests = 0;

  constructor({ timeout = 60, maxDownload = LIMITS.downloadBytes }: RemoteOptions) {
    this.#timeout = timeout;
    this.#maxBytes = maxDownload;
    this.#deadline = AbortSignal.timeout(Math.min(Math.ceil(timeout * 1000), 2 ** 31 - 1));
  }

  /** `checkRedirect` throws if a redirect may not be followed. */
  async get(first: URL, checkRedirect: (next: URL) => void): Promise<{ url: URL; bytes: Uint8Array }> {
    try {
      let url = first;
      for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
        if (++this.#requests > MAX_REQUESTS) throw new LimitError(`the model needs over ${MAX_REQUESTS} requests`);
        const response = await fetch(url, { redirect: 'manual', signal: this.#deadline });
        if (response.ok) return { url, bytes: await this.#receive(response) };
        await response.body?.cancel();
        url = redirectOf(response, url);
        checkRedirect(url);
      }
      throw new Error(`it redirects more than ${MAX_REDIRECTS} times`);
    } catch (error) {
      if (error instanceof RastraError) throw error;
      if (this.#deadline.aborted) throw new LimitError(`the download timed out after ${this.#timeout} s`);
      // Node's fetch says only "fetch failed", and gives the reason as its cause.
      const { message, cause } = error as Error;
      throw new Error((cause as Error | undefined)?.message || message);
    }
  }

  /** Counts bytes as they arrive: a stated length may be absent, false, or that of compressed data. */
  async #receive({ body, headers }: Response): Promise<Uint8Array> {
    const reader = body?.getReader();
    const chunks: Uint8Array[] = [];
    let length = 0;
    let coming = Number(headers.get('content-length')) || 0;
    while (reader) {
      if (this.#bytes + coming > this.#maxBytes) {
        await reader.cancel();
        throw new LimitError(`the download is larger than the limit of ${this.#maxBytes} bytes`);
      }
      const { value } = await reader.read();
      if (!value) break;
      chunks.push(value);
      length += value.length;
      this.#bytes += value.length;
      coming = 0;
    }
    const bytes = new Uint8Array(length);
    let at = 0;
    for (const chunk of chunks) {
      bytes.set(chunk, at);
      at += chunk.length;
    }
    return bytes;
  }
}

function redirectOf({ type, status, headers }: Response, from: URL): URL {
  if (type === 'opaqueredirect') throw new Error('it redirects, and a browser does not say where; give the final URL');
  const location = headers.get('location');
  if (REDIRECTS.includes(status) && location && URL.canParse(location, from)) return new URL(location, from);
  throw new Error(status === 404 ? 'file not found (HTTP 404)' : `the server answered HTTP ${status}`);
}
