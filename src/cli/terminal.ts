export interface Streams {
  stdout: { write(content: string | Uint8Array): unknown; isTTY?: boolean };
  stderr: { write(text: string): unknown; isTTY?: boolean };
}

/** What a terminal would obey, or would reorder a line by. */
const UNSAFE = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** One line of plain text. The escapes are JSON's, so JSON stays JSON with the same meaning. */
export function printable(text: string): string {
  return text.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function writeLine(stream: Streams['stderr'], text: string): void {
  stream.write(`${printable(text)}\n`);
}

const ERASE_LINE = '\r\x1b[K';

/** A line for each of several models, and on a terminal a count of the frames. Without a stream it is silent. */
export class Progress {
  readonly #stream: Streams['stderr'] | undefined;
  readonly #models: number;
  #started = 0;
  #isCounting = false;

  constructor(stream: Streams['stderr'] | undefined, models: number) {
    this.#stream = stream;
    this.#models = models;
  }

  startModel(name: string): void {
    if (this.#stream && this.#models > 1) writeLine(this.#stream, `[${++this.#started}/${this.#models}] ${name}`);
  }

  showFrame(index: number, count: number): void {
    this.#isCounting = Boolean(this.#stream?.isTTY) && count > 1;
    if (this.#isCounting) this.#stream?.write(`${ERASE_LINE}frame ${index + 1}/${count}`);
  }

  clear(): void {
    if (this.#isCounting) this.#stream?.write(ERASE_LINE);
    this.#isCounting = false;
  }
}
