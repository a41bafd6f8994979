// Opens a .gltf or .glb file, and checks that its version and extensions can be read.

import { LimitError, ModelError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { quote } from '../../core/quote.js';
import type { Warnings } from '../warnings.js';
import { LAYER_EXTENSIONS } from './layers.js';
import { GltfObject } from './object.js';
import { VRM_EXTENSIONS } from './vrm.js';

const GLB_MAGIC = 0x46546c67;
const JSON_CHUNK = 0x4e4f534a;
const BINARY_CHUNK = 0x004e4942;
const HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;

const EXTENSIONS = new Set([
  'CESIUM_RTC',
  'EXT_mesh_gpu_instancing',
  'EXT_meshopt_compression',
  'EXT_texture_avif',
  'EXT_texture_webp',
  'KHR_draco_mesh_compression',
  'KHR_lights_punctual',
  'KHR_materials_emissive_strength',
  'KHR_materials_pbrSpecularGlossiness',
  'KHR_materials_unlit',
  'KHR_materials_variants',
  'KHR_mesh_quantization',
  'KHR_meshopt_compression',
  'KHR_node_visibility',
  'KHR_texture_basisu',
  'KHR_texture_transform',
  ...LAYER_EXTENSIONS,
  ...VRM_EXTENSIONS,
  // These hold only metadata, such as the licence.
  'KHR_xmp',
  'KHR_xmp_json_ld',
]);

export interface Container {
  root: GltfObject;
  /** A GLB file's own buffer. */
  binary?: Uint8Array;
}

export function openContainer(bytes: Uint8Array, warnings: Warnings): Container {
  const file = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const isGlb = bytes.length >= 4 && file.getUint32(0, true) === GLB_MAGIC;
  const chunks = isGlb ? readChunks(bytes, file) : new Map([[JSON_CHUNK, bytes]]);
  const json = chunks.get(JSON_CHUNK);
  if (!json) throw new ModelError('the GLB file has no JSON chunk');
  const root = new GltfObject(parseJson(json));
  checkVersion(root.child('asset'));
  checkExtensions(root, warnings);
  return { root, binary: chunks.get(BINARY_CHUNK) };
}

/** The first chunk of each type. */
function readChunks(bytes: Uint8Array, file: DataView): Map<number, Uint8Array> {
  const need = (length: number, what: string) => {
    if (length <= bytes.length) return;
    throw new ModelError(`the GLB file is truncated: ${what} needs ${length} bytes, but it has ${bytes.length}`);
  };
  need(HEADER_BYTES + CHUNK_HEADER_BYTES, 'its header');
  const version = file.getUint32(4, true);
  if (version !== 2) throw unsupportedVersion(`${version}.0`);
  const length = file.getUint32(8, true);
  need(length, 'its declared length');

  const chunks = new Map<number, Uint8Array>();
  for (let at = HEADER_BYTES; at + CHUNK_HEADER_BYTES <= length; ) {
    const type = file.getUint32(at + 4, true);
    const end = at + CHUNK_HEADER_BYTES + file.getUint32(at, true);
    need(end, `the chunk at byte ${at}`);
    const isWanted = (type === JSON_CHUNK || type === BINARY_CHUNK) && !chunks.has(type);
    if (isWanted) chunks.set(type, bytes.subarray(at + CHUNK_HEADER_BYTES, end));
    at = end;
  }
  return chunks;
}

function parseJson(bytes: Uint8Array): unknown {
  if (bytes.length > LIMITS.gltfJsonBytes) {
    throw new LimitError(`the model has ${bytes.length} bytes of JSON; the limit is ${LIMITS.gltfJsonBytes}`);
  }
  // Some exporters pad the chunk with zeros in place of spaces.
  const text = new TextDecoder().decode(bytes.subarray(0, bytes.findLastIndex((byte) => byte !== 0) + 1)).trim();
  if (!text) throw new ModelError('the model is empty: its JSON is blank');
  if (text[0] !== '{') throw new ModelError(`this is not a glTF model: it starts with ${quote(text.slice(0, 40))}`);
  try {
    return JSON.parse(text);
  } catch (cause) {
    const reason = quote((cause as Error).message);
    throw new ModelError(`the model's JSON is malformed or truncated: ${reason}`, 'MODEL_INVALID', { cause });
  }
}

function checkVersion(asset: GltfObject): void {
  const version = typeof asset.json.version === 'number' ? String(asset.json.version) : asset.text('version');
  if (Number.parseInt(version, 10) !== 2) throw unsupportedVersion(version);
  const minVersion = asset.text('minVersion', '2.0');
  if (Number.parseFloat(minVersion) > 2) {
    throw new ModelError(`the model's minVersion is ${quote(minVersion)}; only glTF 2.0 is supported`);
  }
}

function unsupportedVersion(version: string): ModelError {
  return new ModelError(`the model is glTF version ${quote(version)}; only glTF 2.0 is supported`);
}

function checkExtensions(root: GltfObject, warnings: Warnings): void {
  const unknown = (key: string) =>
    root
      .list(key)
      .filter((name) => typeof name === 'string')
      .filter((name) => !EXTENSIONS.has(name))
      .map(quote);
  const required = unknown('extensionsRequired');
  if (required.length > 0) {
    throw new ModelError(`the model requires an extension that is not supported: ${required.slice(0, 8).join(', ')}`);
  }
  for (const name of unknown('extensionsUsed')) {
    warnings.add(`extension ${name} is not supported; the model is drawn without it`);
  }
}
