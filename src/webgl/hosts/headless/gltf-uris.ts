// The files that a glTF model names. Loaders tell such a model by its bytes, whatever its name, and so does this.

const GLB_MAGIC = 0x46546c67;
const JSON_CHUNK = 0x4e4f534a;
const HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;
/** Spaces, a byte order mark and an opening brace. */
const MAY_START_JSON = [0x09, 0x0a, 0x0d, 0x20, 0xef, 0x7b];
const NOT_A_FILE = /^(data:[\w/+.;= -]*,|blob:|https?:\/\/).*$/i;

/** Every JSON chunk, since loaders differ in which they take. */
function* jsonChunksOf(bytes: Uint8Array): Generator<Uint8Array> {
  const file = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (MAY_START_JSON.includes(bytes[0])) yield bytes;
  if (bytes.length < HEADER_BYTES || file.getUint32(0, true) !== GLB_MAGIC) return;
  for (let at = HEADER_BYTES; at + CHUNK_HEADER_BYTES <= bytes.length; ) {
    const end = at + CHUNK_HEADER_BYTES + file.getUint32(at, true);
    if (file.getUint32(at + 4, true) === JSON_CHUNK) yield bytes.subarray(at + CHUNK_HEADER_BYTES, end);
    at = end;
  }
}

/** None for a file of another kind. What is wrong with a model is left for its loader to say. */
export function sideUrisOf(bytes: Uint8Array): Set<string> {
  const uris = new Set<string>();
  for (const chunk of jsonChunksOf(bytes)) {
    try {
      const { buffers, images } = JSON.parse(new TextDecoder().decode(chunk));
      for (const entry of [buffers, images].flatMap((list) => Object.values<{ uri?: unknown } | null>(list ?? []))) {
        if (typeof entry?.uri === 'string' && !NOT_A_FILE.test(entry.uri)) uris.add(entry.uri);
      }
    } catch {
      // It is not JSON.
    }
  }
  return uris;
}
