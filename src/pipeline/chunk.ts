/** Meshes pass to and from a back end this many words at a time, so that none is ever held twice. */
export const CHUNK_WORDS = 6 * 2048;

const memory = new ArrayBuffer(CHUNK_WORDS * 4);

/** One chunk, seen as each type that a word can have. Storing a number converts it to that type. */
export const chunk = { float: new Float32Array(memory), int: new Int32Array(memory), uint: new Uint32Array(memory) };

export type WordType = keyof typeof chunk;
