import { ArgumentError, LimitError, ModelError, RastraError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { quote } from '../core/quote.js';
import { typedArrayName } from '../core/validate.js';
import type { SideFileReader } from '../paths/side-file.js';
import type { UnpackedFile } from './archive/index.js';
import { isGzip, isZip } from './archive/signatures.js';
import { parseGltf } from './gltf/index.js';
import type { Model, ModelChoice } from './model.js';
import { parseObj } from './obj/index.js';
import { parsePly } from './ply/index.js';
import { SideFiles } from './side-files.js';
import { fitsBinaryStl, looksLikeBinaryStl } from './stl/binary.js';
import { parseStl } from './stl/index.js';
import { toUtf8 } from './text-scanner.js';
import { kindByContent, kindByName, SUPPORTED, unsupported } from './unsupported.js';
import { Warnings } from './warnings.js';

export { decodeForUpload, decodeImage } from './image/decode.js';
export { encodePng } from './image/encode.js';
export { createGifEncoder, type GifEncoder, type GifOptions } from './image/gif.js';
export { decodeHdr } from './image/hdr.js';
export { normalMapSpace } from './image/maps.js';
export type * from './model.js';

export interface ParseOptions extends ModelChoice {
  /** The file's name, for messages and to tell its format. */
  name?: string;
  /** Without one, every side file counts as missing. */
  readSideFile?: SideFileReader;
}

interface Format {
  extension: RegExp;
  /** Matches the start of a file, to tell its format by content. */
  signature: RegExp;
  parse(bytes: Uint8Array, name: string, files: SideFiles, warnings: Warnings, choice: ModelChoice): Promise<Model>;
}

const STL: Format = { extension: /\.stl$/i, signature: /^\s*(solid|facet)\b/i, parse: parseStl };
const FORMATS: readonly Format[] = [
  { extension: /\.(gltf|glb|vrm)$/i, signature: /^(glTF|\s*\{)/, parse: parseGltf },
  { extension: /\.ply$/i, signature: /^\s*ply\s/i, parse: parsePly },
  STL,
  { extension: /\.obj$/i, signature: /^[ \t]*(v[ \t]+[-+.\d]|mtllib[ \t])/m, parse: parseObj },
];
const SIGNATURE_BYTES = 65536;

/** Reads a model of any supported format. Throws a `ModelError` or a `LimitError`, whose message leaves out `name`. */
export async function parseModel(bytes: Uint8Array, options: ParseOptions = {}): Promise<Model> {
  const { name = '', readSideFile, entry, scene, variant } = options;
  if (typedArrayName(bytes) !== 'Uint8Array')
    throw new ArgumentError(`a model must be a Uint8Array, not ${typeof bytes}`);
  if (bytes.length > LIMITS.fileBytes) {
    throw new LimitError(`the model has ${bytes.length} bytes; the limit is ${LIMITS.fileBytes}`);
  }
  const warnings = new Warnings();
  try {
    const given = { name, bytes, readSideFile };
    const archives = isZip(bytes) || isGzip(bytes) ? await import('./archive/index.js') : undefined;
    const file: UnpackedFile = archives?.unpack(given, entry, warnings) ?? {
      ...given,
      storedSize: ({ length }) => length,
    };
    if (entry !== undefined && !file.entries) {
      throw new ArgumentError(
        `the file has no entry ${quote(entry)}: it is one model, and not a zip archive of models`,
      );
    }
    return { ...(await parseFile(file, warnings, { scene, variant })), entries: file.entries };
  } catch (error) {
    // This is how a typed array fails to be allocated.
    if (!(error instanceof RangeError)) throw error;
    throw new LimitError(`there is not enough memory for the model: ${error.message}`, 'OUT_OF_MEMORY');
  }
}

async function parseFile(file: UnpackedFile, warnings: Warnings, choice: ModelChoice): Promise<Model> {
  const { name, bytes, readSideFile, storedSize, parts, entries } = file;
  const files = new SideFiles(bytes, readSideFile, storedSize, warnings);
  try {
    if (bytes.length === 0) throw new ModelError('the model is empty: the file has 0 bytes');
    if (!parts) return await formatOf(bytes, name).parse(bytes, name, files, warnings, choice);
    const { parse3mf } = await import('./3mf/index.js');
    return await parse3mf(parts, storedSize(bytes), files, warnings);
  } catch (error) {
    if (entries && error instanceof RastraError) error.message = `in ${quote(entries[0])}: ${error.message}`;
    throw error;
  }
}

/** The content counts for more than the name, which decides where it fits several formats or none. */
function formatOf(bytes: Uint8Array, name: string): Format {
  const start = new TextDecoder().decode(toUtf8(bytes.slice(0, SIGNATURE_BYTES)));
  const isBinaryStl = fitsBinaryStl(bytes);
  const candidates = FORMATS.filter(({ signature }) => signature.test(start));
  const named = FORMATS.find(({ extension }) => extension.test(name));
  if (isBinaryStl) candidates.push(STL);
  // The header of a binary STL may say anything.
  const other = isBinaryStl || (named === STL && looksLikeBinaryStl(bytes)) ? undefined : kindByContent(bytes, name);
  if (other) throw new ModelError(unsupported(other));
  if (named && candidates.includes(named)) return named;
  const format = candidates[0] ?? named;
  if (format) return format;
  const kind = kindByName(name);
  if (kind) throw new ModelError(unsupported(kind));
  if (looksLikeBinaryStl(bytes)) return STL;
  if (/\.(3mf|zip|gz)$/i.test(name)) {
    throw new ModelError(
      `the file is damaged: it is named as an archive, but starts with ${quote(start.slice(0, 12))}`,
    );
  }
  throw new ModelError(`unknown model format: it starts with ${quote(start.slice(0, 12))} (supported: ${SUPPORTED})`);
}
