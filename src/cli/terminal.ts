export interface Streams {
  stdout: { write(text: string): unknown };
  stderr: { write(text: string): unknown };
}

/** What a terminal would obey, or would reorder a line by. */
const UNSAFE = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** One line of plain text. The escapes are JSON's, so JSON stays JSON with the same meaning. */
export function printable(text: string): string {
  return text.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function writeLine(stream: Streams['stdout'], text: string): void {
  stream.write(`${printable(text)}\n`);
}
