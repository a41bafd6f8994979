// The arguments of `renderModel`, in a form that can go to another thread. The caller keeps its own arrays.

import { setImmediate } from 'node:timers/promises';
import { isAnyArrayBuffer, isMap } from 'node:util/types';
import { allocate, invalid, typedArrayName } from '../core/validate.js';
import { Environment, type EnvironmentOptions } from '../scene/environment/environment.js';
import type { ModelOptions } from '../scene/picture/options.js';
import type { Source } from '../scene/source.js';

/** A few milliseconds' copying. `postMessage` would copy a large upload in one piece, and stall the event loop. */
const STEP_BYTES = 2 ** 22;

type PackedFile = string | Uint8Array | Blob | { url: string };

export interface PackedJob {
  source: PackedFile;
  options: Omit<ModelOptions, 'environment'>;
  environment?: { file: PackedFile } | { fields: EnvironmentOptions };
}

export async function packJob(
  source: Source,
  { environment, files, ...options }: ModelOptions,
  signal: AbortSignal,
): Promise<{ job: PackedJob; transfer: ArrayBuffer[] }> {
  const transfer: ArrayBuffer[] = [];
  let copiedInStep = 0;

  async function copy({ buffer, byteOffset, byteLength }: ArrayBufferView): Promise<Uint8Array<ArrayBuffer>> {
    const bytes = allocate('a copy of a file', Uint8Array, byteLength);
    for (let at = 0; at < byteLength; at += STEP_BYTES) {
      const part = new Uint8Array(buffer, byteOffset + at, Math.min(STEP_BYTES, byteLength - at));
      bytes.set(part, at);
      copiedInStep += part.length;
      if (copiedInStep < STEP_BYTES) continue;
      copiedInStep = 0;
      await setImmediate();
      signal.throwIfAborted();
    }
    transfer.push(bytes.buffer);
    return bytes;
  }

  async function packFile(file: Source): Promise<PackedFile> {
    if (typeof file === 'string' || file instanceof Blob) return file;
    if (file instanceof URL) return { url: file.href };
    if (isAnyArrayBuffer(file)) return copy(new Uint8Array(file));
    if (typedArrayName(file) === 'Uint8Array') return copy(file);
    throw invalid('a file', 'a path, a URL, a Uint8Array, an ArrayBuffer or a Blob', file);
  }

  // A File arrives as a Blob, without its name.
  const name = options.name ?? (source as File | undefined)?.name;
  const job: PackedJob = { source: await packFile(source), options: { ...options, name } };
  if (files) {
    const packed = new Map();
    for (const [path, file] of isMap(files) ? files : Object.entries(files)) packed.set(path, await packFile(file));
    job.options.files = packed;
  }
  if (environment instanceof Environment) {
    const { image } = environment;
    const copied = image && { ...image, data: new Float32Array((await copy(image.data)).buffer) };
    job.environment = { fields: { ...environment, image: copied } };
  } else if (environment) job.environment = { file: await packFile(environment) };
  return { job, transfer };
}

export function unpackJob({ source, options, environment: packed }: PackedJob): [Source, ModelOptions] {
  const environment = packed && ('file' in packed ? unpackFile(packed.file) : new Environment(packed.fields));
  return [unpackFile(source), { ...options, environment }];
}

function unpackFile(file: PackedFile): Source {
  return typeof file === 'object' && 'url' in file ? new URL(file.url) : file;
}
