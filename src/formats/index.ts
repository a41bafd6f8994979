import { ArgumentError, LimitError, ModelError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { quote } from '../core/quote.js';
import type { SideFileReader } from '../core/side-file.js';
import { typedArrayName } from '../core/validate.js';
import { parseGltf } from './gltf/index.js';
import type { Model, ModelChoice } from './model.js';
import { parseObj } from './obj/index.js';
import { parsePly } from './ply/index.js';
import { SideFiles } from './side-files.js';
import { fitsBinaryStl, looksLikeBinaryStl } from './stl/binary.js';
import { parseStl } from './stl/index.js';
import { toUtf8 } from './text-scanner.js';
import { Warnings } from './warnings.js';

export { decodeForUpload, decodeImage } from './image/decode.js';
export { encodePng } from './image/encode.js';
export { createGifEncoder, type GifEncoder, type GifOptions } from './image/gif.js';
export { decodeHdr, type HdrImage } from './image/hdr.js';
export { normalMapSpace } from './image/maps.js';
export type * from './model.js';

export interface ParseOptions extends ModelChoice {
  /** The file's name, for messages and to tell its format. */
  name?: string;
  /** Without one, every side file counts as missing. */
  readSideFile?: SideFileReader;
}

interface Format {
  name: string;
  extension: RegExp;
  /** Matches the start of a file, to tell its format by content. */
  signature: RegExp;
  parse(bytes: Uint8Array, name: string, files: SideFiles, warnings: Warnings, choice: ModelChoice): Promise<Model>;
}

const STL: Format = { name: 'STL', extension: /\.stl$/i, signature: /^\s*(solid|facet)\b/i, parse: parseStl };
const FORMATS: readonly Format[] = [
  { name: 'glTF', extension: /\.(gltf|glb|vrm)$/i, signature: /^(glTF|\s*\{)/, parse: parseGltf },
  { name: 'PLY', extension: /\.ply$/i, signature: /^\s*ply\s/i, parse: parsePly },
  STL,
  { name: 'OBJ', extension: /\.obj$/i, signature: /^[ \t]*(v[ \t]+[-+.\d]|mtllib[ \t])/m, parse: parseObj },
];
const SIGNATURE_BYTES = 65536;

/** Reads a model of any supported format. Throws a `ModelError` or a `LimitError`, whose message leaves out `name`. */
export async function parseModel(bytes: Uint8Array, options: ParseOptions = {}): Promise<Model> {
  const { name = '', readSideFile, scene, variant } = options;
  if (typedArrayName(bytes) !== 'Uint8Array')
    throw new ArgumentError(`a model must be a Uint8Array, not ${typeof bytes}`);
  if (bytes.length === 0) throw new ModelError('the model is empty: the file has 0 bytes');
  if (bytes.length > LIMITS.fileBytes) {
    throw new LimitError(`the model has ${bytes.length} bytes; the limit is ${LIMITS.fileBytes}`);
  }
  const warnings = new Warnings();
  const files = new SideFiles(readSideFile, warnings);
  files.budget.addFile(bytes);
  try {
    return await formatOf(bytes, name).parse(bytes, name, files, warnings, { scene, variant });
  } catch (error) {
    // This is how a typed array fails to be allocated.
    if (!(error instanceof RangeError)) throw error;
    throw new LimitError(`there is not enough memory for the model: ${error.message}`, 'OUT_OF_MEMORY');
  }
}

/** The content counts for more than the name, which decides where it fits several formats or none. */
function formatOf(bytes: Uint8Array, name: string): Format {
  const start = new TextDecoder().decode(toUtf8(bytes.slice(0, SIGNATURE_BYTES)));
  const candidates = FORMATS.filter(({ signature }) => signature.test(start));
  if (fitsBinaryStl(bytes)) candidates.push(STL);
  const format =
    candidates.find(({ extension }) => extension.test(name)) ??
    candidates[0] ??
    FORMATS.find(({ extension }) => extension.test(name));
  if (format) return format;
  if (looksLikeBinaryStl(bytes)) return STL;
  const supported = FORMATS.map((known) => known.name).join(', ');
  throw new ModelError(`unknown model format: it starts with ${quote(start.slice(0, 12))} (supported: ${supported})`);
}
