// Models and side files over HTTP. The caller's URL is the only permission there is: nothing outside its folder is asked for.

import { ArgumentError, LimitError, ModelError, RastraError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { quote } from '../core/quote.js';
import { decoded, sideFileCandidates, splitPath } from '../paths/side-file.js';
import type { ModelFile } from './files.js';
import { type Reply, request } from './http.js';
import { isUrl, parseUrl } from './side-paths.js';

export interface RemoteOptions {
  /** A URL on the model's origin: another folder that side files may lie in. */
  root?: string;
  /** Seconds for the model and its side files together. */
  timeout?: number;
  /** Bytes in the model and its side files together. */
  maxDownload?: number;
}

type RemoteFile = Pick<ModelFile, 'bytes' | 'inputs'> & Partial<ModelFile>;

/** Of the other successes, 206 is a part of a file and the rest are none. */
const WHOLE_FILE = [200, 203];
const REDIRECTS = [301, 302, 303, 307, 308];
const MAX_REDIRECTS = 5;
/** One model's requests, those for files that are not there included. */
const MAX_REQUESTS = 4096;

/** Fetches a model. Its side files, and any redirect of theirs, must lie under its folder or under `root`. */
export async function openModelUrl(address: string, options: RemoteOptions = {}): Promise<RemoteFile> {
  const url = validUrl(address);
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

function validUrl(address: string, base?: URL): URL {
  const url = parseUrl(address, base);
  if (!url) throw new ArgumentError(`${quote(address)} is not a valid URL`);
  return url;
}

function rootUrl(root: string, model: URL): URL {
  const url = validUrl(root.endsWith('/') ? root : `${root}/`, model);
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
        const reply = await request(url, this.#deadline);
        try {
          if (WHOLE_FILE.includes(reply.status)) return { url, bytes: await this.#receive(reply) };
        } finally {
          reply.close();
        }
        url = redirectOf(reply, url);
        checkRedirect(url);
      }
      throw new Error(`it redirects more than ${MAX_REDIRECTS} times`);
    } catch (error) {
      if (error instanceof RastraError) throw error;
      if (this.#deadline.aborted) throw new LimitError(`the download timed out after ${this.#timeout} s`);
      // When each of a host's addresses fails, Node's error has only a code.
      const { message, code } = error as NodeJS.ErrnoException;
      throw new Error(message || code);
    }
  }

  /** Counts bytes as they arrive: a stated length may be absent, false, or that of compressed data. */
  async #receive({ body, header }: Reply): Promise<Uint8Array> {
    this.#checkSize(this.#bytes + Number(header('content-length') ?? 0));
    const chunks: Uint8Array[] = [];
    let length = 0;
    for await (const chunk of body) {
      chunks.push(chunk);
      length += chunk.length;
      this.#bytes += chunk.length;
      this.#checkSize(this.#bytes);
    }
    const bytes = new Uint8Array(length);
    let at = 0;
    for (const chunk of chunks) {
      bytes.set(chunk, at);
      at += chunk.length;
    }
    return bytes;
  }

  #checkSize(bytes: number): void {
    if (bytes > this.#maxBytes)
      throw new LimitError(`the download is larger than the limit of ${this.#maxBytes} bytes`);
  }
}

function redirectOf({ status, header }: Reply, from: URL): URL {
  const location = header('location');
  const url = REDIRECTS.includes(status) && location && parseUrl(location, from);
  if (url) return url;
  if (status === 206) throw new Error('the server sent only a part of it (HTTP 206)');
  throw new Error(status === 404 ? 'file not found (HTTP 404)' : `the server answered HTTP ${status}`);
}
