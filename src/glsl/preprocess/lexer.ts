// Text to tokens, a line at a time. Continued lines are joined and comments are dropped.

import { SHADER_LIMITS } from '../limits.js';
import { fail, type Position } from '../source.js';

export interface Token extends Position {
  /** A `number` may yet be malformed, and a `symbol` any character: neither matters in a skipped `#if` group. */
  kind: 'name' | 'number' | 'symbol' | 'end';
  text: string;
  /** White space or a comment stands before it. */
  spaced: boolean;
  /** It came out of a macro's body. */
  expanded: boolean;
  /** It names a macro and was met inside that macro, so it is never expanded. */
  frozen: boolean;
}

const NAME = /[a-z_]\w*/iy;
const NUMBER = /0x\w*|\.?\d[\w.]*(?:(?<=e)[+-][\w.]*)?/iy;
const SYMBOL = /\+\+|--|&&|\|\||\^\^|##|(?:<<|>>|[-+*/%<>=!&|^])=?|./suy;
const REST_OF_LINE = /[^\r\n]*/y;
const PLAIN_LINES = /[^#/]*[\r\n]/y;
const CONTINUATION = /\\(?:\r\n?|\n)/g;
const LINE_BREAK = /\r\n?|\n/g;

export class Lexer {
  /** The source with its continued lines joined. */
  readonly #text: string;
  #index: number;
  readonly #continuations: RegExpExecArray[];
  readonly #lineBreaks: number[];
  #continuationsPassed = 0;
  #charactersDropped = 0;
  #lineBreaksPassed = 0;
  #firstLine = 1;
  readonly #tokenLength: number;

  constructor(source: string, tokenLength: number) {
    this.#tokenLength = tokenLength;
    this.#text = source.replace(CONTINUATION, '');
    this.#index = source.startsWith('\ufeff') ? 1 : 0;
    this.#continuations = [...source.matchAll(CONTINUATION)];
    this.#lineBreaks = Array.from(source.matchAll(LINE_BREAK), (match) => match.index);
  }

  /** The tokens of the next line that has any. There are none at the end of the source. */
  readLine(): Token[] {
    const text = this.#text;
    const tokens: Token[] = [];
    let spaced = false;
    while (this.#index < text.length) {
      const character = text[this.#index];
      if (character === '\n' || character === '\r') {
        if (tokens.length > 0) break;
        this.#index++;
      } else if (character === ' ' || character === '\t' || character === '\v' || character === '\f') {
        this.#index++;
      } else if (character === '/' && text[this.#index + 1] === '/') {
        this.#take(REST_OF_LINE);
      } else if (character === '/' && text[this.#index + 1] === '*') {
        const end = text.indexOf('*/', this.#index + 2);
        if (end < 0) fail(this.#position(), 'this comment is never closed with "*/"');
        this.#index = end + 2;
      } else {
        tokens.push(this.#readToken(spaced));
        spaced = false;
        continue;
      }
      spaced = true;
    }
    return tokens;
  }

  /** From the end of a line, passes over those that can hold no directive or comment. */
  skipPlainLines(): void {
    this.#take(PLAIN_LINES);
  }

  /** Gives a number to the line after the one last read. */
  numberNextLine(line: number): void {
    const current = this.#position().line;
    this.#firstLine += line - 1 - current;
  }

  #readToken(spaced: boolean): Token {
    const { line, offset } = this.#position();
    const name = this.#take(NAME);
    const number = name ? '' : this.#take(NUMBER);
    const text = name || number || this.#take(SYMBOL);
    const kind = name ? 'name' : number ? 'number' : 'symbol';
    const token: Token = { kind, text, line, offset, spaced, expanded: false, frozen: false };
    limitLength(token, this.#tokenLength);
    return token;
  }

  #take(pattern: RegExp): string {
    const start = this.#index;
    pattern.lastIndex = start;
    if (pattern.test(this.#text)) this.#index = pattern.lastIndex;
    return this.#text.slice(start, this.#index);
  }

  /** Where the lexer stands in the source as it was written. */
  #position(): Position {
    const continuations = this.#continuations;
    const lineBreaks = this.#lineBreaks;
    while (continuations[this.#continuationsPassed]?.index <= this.#index + this.#charactersDropped) {
      this.#charactersDropped += continuations[this.#continuationsPassed++][0].length;
    }
    const offset = this.#index + this.#charactersDropped;
    while (lineBreaks[this.#lineBreaksPassed] < offset) this.#lineBreaksPassed++;
    return { line: this.#firstLine + this.#lineBreaksPassed, offset };
  }
}

export function limitLength(token: Token, limit: number = SHADER_LIMITS.tokenLength): void {
  if (token.text.length > limit) fail(token, `this ${token.kind} is longer than the limit of ${limit} characters`);
}

/** What kind of token the text is, if it is exactly one. */
export function kindOf(text: string): Token['kind'] | undefined {
  const spans = (pattern: RegExp) => {
    pattern.lastIndex = 0;
    return pattern.test(text) && pattern.lastIndex === text.length;
  };
  return spans(NAME) ? 'name' : spans(NUMBER) ? 'number' : spans(SYMBOL) ? 'symbol' : undefined;
}

/** A token as a message shows it. Characters that may be invisible, or that a terminal would obey, go by number. */
export function describe({ kind, text }: Token): string {
  if (kind === 'end') return `the end of the ${text}`;
  if (/^[!-~]+$/.test(text)) return `"${text}"`;
  return `the character U+${text.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
}

/** The 32 bits of a decimal, octal or hexadecimal literal, unsigned; undefined if the token is no such literal. */
export function integerValue(token: Token): number | undefined {
  const match = /^(?:(0[0-7]*)|(0x[\da-f]+|[1-9]\d*))u?$/i.exec(token.text);
  if (!match) return undefined;
  const value = match[1] ? Number.parseInt(match[1], 8) : Number(match[2]);
  if (value >= 2 ** 32) fail(token, `${token.text} does not fit in a 32-bit integer`);
  return value;
}
