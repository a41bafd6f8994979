const TAB = 9;
const LF = 10;
const CR = 13;
const SPACE = 32;
const HASH = 35;
const PLUS = 43;
const COMMA = 44;
const MINUS = 45;
const DOT = 46;
const ZERO = 48;
const BACKSLASH = 92;
const LOWER_E = 101;
const LAST_ASCII = 127;
const LOWER_CASE_BIT = 32;

/** The powers of ten that a double holds exactly. */
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));
/** Of a keyword or a name, no more is read. */
const MAX_TEXT_BYTES = 4096;

const BYTE_ORDER_MARKS = new Map([
  [0xfffe, 'utf-16le'],
  [0xfeff, 'utf-16be'],
]);

const utf8 = new TextDecoder();

export const NOT_TEXT = 'the file is binary, and must be text: UTF-8, or UTF-16 with a byte order mark';

/** Windows tools save text as UTF-16, with a byte order mark. Any other file is given back as it is. */
export function toUtf8(bytes: Uint8Array): Uint8Array {
  const encoding = BYTE_ORDER_MARKS.get(256 * bytes[0] + bytes[1]);
  return encoding ? new TextEncoder().encode(new TextDecoder(encoding).decode(bytes.slice())) : bytes;
}

/** Binary files have zero bytes near their start. */
export function isText(bytes: Uint8Array): boolean {
  return !bytes.subarray(0, 16).includes(0);
}

/**
 * Reads lines of words and numbers straight from bytes, so a large file never becomes a string. Lines end with LF, CRLF
 * or CR, a backslash at the end of one continues it, and `#` starts a comment where a field could start.
 */
export class TextScanner {
  /** Counts from 1. */
  line = 1;
  offset = 0;
  readonly #bytes: Uint8Array;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  get atEnd(): boolean {
    return this.offset >= this.#bytes.length;
  }

  /** Moves to the line's next field, if it has one. */
  hasField(): boolean {
    this.#skipBlanks();
    const byte = this.#peek();
    return byte > SPACE && byte !== HASH;
  }

  /** Moves to the next field, on this line or a later one, if there is one. */
  seekField(): boolean {
    while (!this.hasField()) {
      if (this.atEnd) return false;
      this.nextLine();
    }
    return true;
  }

  /** Skips what is left of the line. */
  nextLine(): void {
    while (!isLineEnd(this.#peek())) this.offset++;
    if (this.#peek() === CR) this.offset++;
    if (this.#peek() === LF) this.offset++;
    this.line++;
  }

  /** Moves past a character, if it comes next. */
  accept(code: number): boolean {
    if (this.#peek() !== code) return false;
    this.offset++;
    return true;
  }

  atFieldEnd(): boolean {
    const byte = this.#peek();
    return byte <= SPACE || this.#atComment() || this.#atContinuation() || this.#wideBlankBytes() > 0;
  }

  /** Moves past some ASCII text, if it comes next. */
  acceptText(text: string): boolean {
    for (let i = 0; i < text.length; i++) if (this.#peek(this.offset + i) !== text.charCodeAt(i)) return false;
    this.offset += text.length;
    return true;
  }

  /** The next field in lower case, or an empty string. */
  keyword(): string {
    let word = '';
    if (!this.hasField()) return word;
    for (let byte = this.#peek(); byte > SPACE && word.length < MAX_TEXT_BYTES; byte = this.#peek()) {
      if (byte > LAST_ASCII && this.#wideBlankBytes() > 0) break;
      word += String.fromCharCode(byte >= 65 && byte <= 90 ? byte | LOWER_CASE_BIT : byte);
      this.offset++;
    }
    return word;
  }

  /**
   * The rest of the line, as a name or a path. These may end in a backslash, or be `Material #25`, so here a backslash or
   * a `#` has its meaning only between blanks.
   */
  rest(): string {
    let text = '';
    do {
      this.#skipBlanks();
      const start = this.offset;
      while (!isLineEnd(this.#peek()) && !(this.#atContinuation() && this.#peek(this.offset - 1) <= SPACE))
        this.offset++;
      const end = Math.min(this.offset, start + MAX_TEXT_BYTES - text.length);
      text += utf8.decode(this.#bytes.slice(start, end));
    } while (!isLineEnd(this.#peek()));
    return text
      .trim()
      .replace(/\s#\s(?!\d+$).*|\s#$/, '')
      .trim();
  }

  /** The rest of the line, as a key. Names that are not UTF-8 can read alike, so it holds their other bytes too. */
  key(): string {
    const start = this.offset;
    const name = this.rest();
    const line = this.#bytes.subarray(start, Math.min(this.offset, start + MAX_TEXT_BYTES));
    return [name, ...line.filter((byte) => byte > LAST_ASCII)].join('\n');
  }

  /** A whole number that starts right here, or NaN. */
  integer(): number {
    const sign = this.#sign();
    const start = this.offset;
    const value = this.#digits(0);
    return this.offset > start ? sign * value : Number.NaN;
  }

  /** Reads a field as a number, with a decimal point or comma. Anything else, such as `nan` or `1.#INF`, gives NaN. */
  number(): number {
    const sign = this.#sign();
    const start = this.offset;
    let mantissa = this.#digits(0);
    let hasDigits = this.offset > start;
    let exponent = 0;
    if (this.accept(DOT) || this.accept(COMMA)) {
      const fractionStart = this.offset;
      mantissa = this.#digits(mantissa);
      exponent = fractionStart - this.offset;
      hasDigits ||= exponent < 0;
    }
    if ((this.#peek() | LOWER_CASE_BIT) === LOWER_E) {
      this.offset++;
      exponent += this.integer();
    }
    if (!hasDigits || !this.atFieldEnd()) {
      while (this.#peek() > SPACE && this.#wideBlankBytes() === 0) this.offset++;
      return Number.NaN;
    }
    const scale = POWERS_OF_TEN[Math.abs(exponent)] ?? 10 ** Math.abs(exponent);
    return sign * (exponent < 0 ? mantissa / scale : mantissa * scale);
  }

  /** The end of the file reads as a line end. */
  #peek(offset = this.offset): number {
    return offset < this.#bytes.length ? this.#bytes[offset] : LF;
  }

  #sign(): number {
    if (this.accept(MINUS)) return -1;
    this.accept(PLUS);
    return 1;
  }

  /** Appends the digits that come next to `value`. */
  #digits(value: number): number {
    const bytes = this.#bytes;
    let { offset } = this;
    for (; offset < bytes.length; offset++) {
      const digit = bytes[offset] - ZERO;
      if (digit < 0 || digit > 9) break;
      value = value * 10 + digit;
    }
    this.offset = offset;
    return value;
  }

  #skipBlanks(): void {
    for (;;) {
      const byte = this.#peek();
      if (byte <= SPACE && !isLineEnd(byte)) this.offset++;
      else if (byte > LAST_ASCII && this.#wideBlankBytes() > 0) this.offset += this.#wideBlankBytes();
      else if (this.#atContinuation()) this.nextLine();
      else return;
    }
  }

  /** The length of a no-break space, as web pages give, or of a byte order mark, which joined files have in the middle. */
  #wideBlankBytes(): number {
    const { offset } = this;
    const bytes = this.#bytes;
    if (bytes[offset] === 0xc2 && bytes[offset + 1] === 0xa0) return 2;
    return bytes[offset] === 0xef && bytes[offset + 1] === 0xbb && bytes[offset + 2] === 0xbf ? 3 : 0;
  }

  /** Right after a number. The `#` of `1.#INF` is not one. */
  #atComment(): boolean {
    return this.#peek() === HASH && this.#peek(this.offset - 1) !== DOT;
  }

  #atContinuation(): boolean {
    if (this.#peek() !== BACKSLASH) return false;
    let next = this.offset + 1;
    while (this.#peek(next) === SPACE || this.#peek(next) === TAB) next++;
    return isLineEnd(this.#peek(next));
  }
}

function isLineEnd(byte: number): boolean {
  return byte === LF || byte === CR;
}

export function nameIn(key: string): string {
  return key.split('\n', 1)[0];
}

export function unquote(path: string): string {
  return path.replace(/^"(.*)"$/, '$1');
}
