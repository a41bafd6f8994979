// A zlib stream (RFC 1950, 1951) that looks only for runs of one byte, which is most of what a filtered picture offers.
// The platform's compressor gives other bytes on other platforms, and a general one in JavaScript takes longer to warm
// up than this takes to finish.

const ZLIB_HEADER = 0x0178;
const ADLER_MODULUS = 65521;
/** So many bytes can be summed before the checksum's second sum passes 31 bits. */
const ADLER_SPAN = 3800;

const END_OF_BLOCK = 256;
const SYMBOLS = 286;
const MAX_CODE_BITS = 15;
const [MIN_RUN, MAX_RUN] = [3, 258];
/** A block's header gives the code for code lengths in an order that starts with the three symbols for repeats. */
const CODE_LENGTH_BITS = [0, 0, 0, ...Array(16).fill(4)];

export class Deflater {
  #adlerLow = 1;
  #adlerHigh = 0;
  /** Bits that do not yet fill a byte, lowest first. */
  #pending = ZLIB_HEADER;
  #pendingBits = 16;
  #output = new Uint8Array(0);
  #length = 0;
  #tokens = new Uint16Array(0);

  /** Gives the stream's next bytes, which hold until the next call. No block may be longer than the first. */
  block(bytes: Uint8Array, isLast: boolean): Uint8Array {
    if (this.#tokens.length === 0) {
      this.#tokens = new Uint16Array(bytes.length);
      this.#output = new Uint8Array(2 * bytes.length + SYMBOLS);
    }
    this.#length = 0;
    for (let at = 0; at < bytes.length; at += ADLER_SPAN) this.#addToChecksum(bytes.subarray(at, at + ADLER_SPAN));
    const counts = new Uint32Array(END_OF_BLOCK + MAX_RUN + 1);
    const tokens = this.#tokens.subarray(0, findRuns(bytes, this.#tokens, counts));
    counts[END_OF_BLOCK] = 1;
    const symbolCounts = Array(SYMBOLS).fill(0);
    for (const [token, count] of counts.entries()) if (count > 0) symbolCounts[symbolOf(token).symbol] += count;
    const lengths = codeLengths(symbolCounts);
    this.#writeHeader(lengths, isLast);
    const [codes, bits] = tokenCodes(lengths);
    this.#writeTokens(tokens, codes, bits);
    this.#write(codes[END_OF_BLOCK], bits[END_OF_BLOCK]);
    if (isLast) {
      this.#write(0, -this.#pendingBits & 7);
      for (const sum of [this.#adlerHigh, this.#adlerLow]) this.#write((sum >> 8) | ((sum & 255) << 8), 16);
    }
    return this.#output.subarray(0, this.#length);
  }

  #addToChecksum(bytes: Uint8Array): void {
    let low = this.#adlerLow;
    let high = this.#adlerHigh;
    for (let i = 0; i < bytes.length; i++) {
      low = (low + bytes[i]) | 0;
      high = (high + low) | 0;
    }
    this.#adlerLow = low % ADLER_MODULUS;
    this.#adlerHigh = high % ADLER_MODULUS;
  }

  #writeHeader(lengths: number[], isLast: boolean): void {
    this.#write(isLast ? 1 : 0, 1);
    this.#write(2, 2); // The block brings its own codes:
    this.#write(SYMBOLS - 257, 5); // for every symbol,
    this.#write(0, 5); // and for one distance, which is 1.
    this.#write(CODE_LENGTH_BITS.length - 4, 4);
    for (const bits of CODE_LENGTH_BITS) this.#write(bits, 3);
    for (const length of [...lengths, 1]) this.#write(reversed(length, 4), 4);
  }

  #writeTokens(tokens: Uint16Array, codes: Int32Array, bits: Uint8Array): void {
    for (let i = 0; i < tokens.length; i++) this.#write(codes[tokens[i]], bits[tokens[i]]);
  }

  #write(value: number, bits: number): void {
    let pending = this.#pending | (value << this.#pendingBits);
    let count = this.#pendingBits + bits;
    for (; count >= 8; count -= 8, pending >>= 8) this.#output[this.#length++] = pending;
    this.#pending = pending;
    this.#pendingBits = count;
  }
}

/** Writes and counts tokens, and gives their number. One is a byte, or 256 + n for n more of the last byte. */
function findRuns(bytes: Uint8Array, tokens: Uint16Array, counts: Uint32Array): number {
  let length = 0;
  for (let at = 0, last = -1; at < bytes.length; ) {
    const most = Math.min(MAX_RUN, bytes.length - at);
    let run = 0;
    while (run < most && bytes[at + run] === last) run++;
    last = bytes[at];
    const token = run < MIN_RUN ? last : END_OF_BLOCK + run;
    at += run < MIN_RUN ? 1 : run;
    tokens[length++] = token;
    counts[token]++;
  }
  return length;
}

/** Runs share symbols, four to each power of two, and extra bits tell them apart. */
function symbolOf(token: number): { symbol: number; extra: number; extraBits: number } {
  if (token <= END_OF_BLOCK) return { symbol: token, extra: 0, extraBits: 0 };
  if (token === END_OF_BLOCK + MAX_RUN) return { symbol: SYMBOLS - 1, extra: 0, extraBits: 0 };
  const excess = Math.max(0, token - END_OF_BLOCK - MIN_RUN);
  const extraBits = Math.max(0, 29 - Math.clz32(excess));
  return { symbol: 257 + 4 * extraBits + (excess >> extraBits), extra: excess % 2 ** extraBits, extraBits };
}

/** Huffman's algorithm, with two queues. If a code comes out too long, the counts are evened and it starts again. */
function codeLengths(counts: number[]): number[] {
  const used = [...counts.keys()].filter((symbol) => counts[symbol] > 0).sort((a, b) => counts[a] - counts[b]);
  // The leaves, and after them the inner nodes, each by rising weight.
  const weights = used.map((symbol) => counts[symbol]);
  const parents: number[] = [];
  for (let leaf = 0, inner = used.length; weights.length < 2 * used.length - 1; ) {
    let weight = 0;
    for (let child = 0; child < 2; child++) {
      const takesLeaf = leaf < used.length && (inner === weights.length || weights[leaf] <= weights[inner]);
      const node = takesLeaf ? leaf++ : inner++;
      parents[node] = weights.length;
      weight += weights[node];
    }
    weights.push(weight);
  }
  const depths = weights.map(() => 0);
  for (let node = depths.length - 2; node >= 0; node--) depths[node] = depths[parents[node]] + 1;
  if (Math.max(...depths) > MAX_CODE_BITS) return codeLengths(counts.map((count) => Math.ceil(count / 4)));
  const lengths = counts.map(() => 0);
  for (const [leaf, symbol] of used.entries()) lengths[symbol] = depths[leaf];
  return lengths;
}

/** For each token: its symbol's canonical code, and for a run the extra bits and the distance's code, a single 0. */
function tokenCodes(lengths: number[]): [codes: Int32Array, bits: Uint8Array] {
  const nextCodes = Array(MAX_CODE_BITS + 1).fill(0);
  const lengthCounts = [...nextCodes];
  for (const length of lengths) lengthCounts[length]++;
  for (let length = 2; length <= MAX_CODE_BITS; length++) {
    nextCodes[length] = 2 * (nextCodes[length - 1] + lengthCounts[length - 1]);
  }
  const symbolCodes = lengths.map((length) => reversed(nextCodes[length]++, length));
  const codes = new Int32Array(END_OF_BLOCK + MAX_RUN + 1);
  const bits = new Uint8Array(codes.length);
  for (let token = 0; token < codes.length; token++) {
    const { symbol, extra, extraBits } = symbolOf(token);
    codes[token] = symbolCodes[symbol] | (extra << lengths[symbol]);
    bits[token] = lengths[symbol] + extraBits + (token > END_OF_BLOCK ? 1 : 0);
  }
  return [codes, bits];
}

/** Huffman codes are written from their highest bit, and all else from its lowest. */
function reversed(code: number, bits: number): number {
  let result = 0;
  for (let bit = 0; bit < bits; bit++) result = (result << 1) | ((code >> bit) & 1);
  return result;
}
