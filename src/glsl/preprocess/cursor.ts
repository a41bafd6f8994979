import type { Language } from '../dialect.js';
import { limitNesting } from '../limits.js';
import { fail } from '../source.js';
import { describe, type Token } from './lexer.js';

/** How tightly each binary operator binds, in `#if` as in the language. All group from the left. */
export const PRECEDENCE = new Map(
  ['||', '^^', '&&', '|', '^', '&', '== !=', '< > <= >=', '<< >>', '+ -', '* / %'].flatMap((level, index) =>
    level.split(' ').map((operator) => [operator, index + 1] as const),
  ),
);

/** Reads through the tokens of a directive or of a whole shader. */
export class Cursor {
  readonly #tokens: Token[];
  readonly #end: Token;
  #index = 0;
  #depth = 0;

  /** `last` is where the end is reported. */
  constructor(tokens: Token[], last: Token, extent: 'line' | 'shader') {
    this.#tokens = tokens;
    this.#end = { ...last, kind: 'end', text: extent };
  }

  get done(): boolean {
    return this.#index >= this.#tokens.length;
  }

  peek(ahead = 0): Token {
    return this.#tokens[this.#index + ahead] ?? this.#end;
  }

  next(): Token {
    return this.#tokens[this.#index++] ?? this.#end;
  }

  rest(): Token[] {
    return this.#tokens.slice(this.#index);
  }

  at(text: string): boolean {
    return this.#tokens[this.#index]?.text === text;
  }

  accept(text: string): boolean {
    const found = this.at(text);
    if (found) this.#index++;
    return found;
  }

  expect(text: string): void {
    if (this.accept(text)) return;
    // What is missing from the end of a line is reported there, and not on the next line.
    const previous = this.peek(-1);
    if (previous.line < this.peek().line) fail(previous, `expected "${text}" after ${describe(previous)}`);
    this.unexpected(`"${text}"`);
  }

  expectName(): Token {
    return this.peek().kind === 'name' ? this.next() : this.unexpected('a name');
  }

  expectEnd(): void {
    if (!this.done) this.unexpected(describe(this.#end));
  }

  unexpected(wanted: string): never {
    return fail(this.peek(), `expected ${wanted}, but found ${describe(this.peek())}`);
  }

  /** Every recursion of a parser goes through here, so that no input overflows the stack. */
  nested<T>(parse: () => T): T {
    limitNesting(++this.#depth, this.peek());
    const result = parse();
    this.#depth--;
    return result;
  }
}

/** The tokens of a whole shader, and the language that its directives chose. */
export class ShaderTokens extends Cursor {
  readonly language: Language;
  /** A pragma makes every output invariant. */
  readonly allInvariant: boolean;

  constructor(tokens: Token[], last: Token, language: Language, allInvariant: boolean) {
    super(tokens, last, 'shader');
    this.language = language;
    this.allInvariant = allInvariant;
  }

  /** For a word that is a keyword in only one version. */
  acceptKeyword(text: string): boolean {
    return this.at(text) && this.language.dialect.keywords.has(text) && this.accept(text);
  }
}
