// Defining macros and expanding them, by the rules of C++.

import { limitNesting, SHADER_LIMITS } from '../limits.js';
import { fail } from '../source.js';
import type { Cursor } from './cursor.js';
import { describe, kindOf, limitLength, type Token } from './lexer.js';

interface Macro {
  kind: 'macro';
  /** Each name's place in the list. Missing if the macro takes no parentheses. */
  parameters?: Map<string, number>;
  body: Token[];
  /** Equal for two definitions that the language counts as the same. */
  spelling: string;
  /** Its expansion is being read. */
  active: boolean;
}

type Source = () => Token | undefined;

/** Tokens to expand: first those put back, then the source's. */
class Input {
  /** A stack. A macro in it marks the end of that macro's expansion. */
  readonly #pending: (Token | Macro)[] = [];
  readonly #source?: Source;

  constructor(source: Source | Token[]) {
    if (Array.isArray(source)) this.putBack(source);
    else this.#source = source;
  }

  putBack(tokens: Token[]): void {
    for (let i = tokens.length - 1; i >= 0; i--) this.#pending.push(tokens[i]);
  }

  enter(macro: Macro, expansion: Token[]): void {
    macro.active = true;
    this.#pending.push(macro);
    this.putBack(expansion);
  }

  next(): Token | undefined {
    for (let item = this.#pending.pop(); item; item = this.#pending.pop()) {
      if (item.kind !== 'macro') return item;
      item.active = false;
    }
    return this.#source?.();
  }
}

export class Macros {
  readonly predefined = new Map([
    ['GL_ES', 1],
    ['GL_FRAGMENT_PRECISION_HIGH', 1],
    ['__FILE__', 0],
    ['__LINE__', 0],
  ]);
  /** The line of the last token read from the source, which is what `__LINE__` means in a macro's body. */
  line = 1;
  readonly #macros = new Map<string, Macro>();
  #tokensHandled = 0;
  readonly #reservesDefined: boolean;

  /** With `reservesDefined`, no macro may be called `defined` or expand to that operator, which C++ leaves undefined. */
  constructor(reservesDefined: boolean) {
    this.#reservesDefined = reservesDefined;
  }

  has(name: string): boolean {
    return this.#macros.has(name) || this.predefined.has(name);
  }

  define(cursor: Cursor): void {
    const name = this.#readChangeableName(cursor);
    const parameters = !cursor.peek().spaced && cursor.accept('(') ? readParameters(cursor) : undefined;
    const body = cursor.rest();
    for (const end of [body[0], body.at(-1)]) {
      if (end?.text === '##') fail(end, '"##" needs a token on each side');
    }
    const words = body.map(({ text, spaced }, i) => (spaced && i > 0 ? ` ${text}` : text));
    const spelling = `${parameters ? `(${[...parameters.keys()]})` : ''} ${words.join('')}`;
    if ((this.#macros.get(name.text)?.spelling ?? spelling) !== spelling) {
      fail(name, `the macro "${name.text}" already has another definition; #undef it first`);
    }
    this.#macros.set(name.text, { kind: 'macro', parameters, body, spelling, active: false });
  }

  undefine(cursor: Cursor): void {
    this.#macros.delete(this.#readChangeableName(cursor).text);
    cursor.expectEnd();
  }

  /** In a `condition`, `defined` is an operator. */
  expand(source: Source | Token[], condition = false, depth = 0): Token[] {
    const input = new Input(source);
    const output: Token[] = [];
    for (let token = input.next(); token; token = input.next()) {
      const macro = token.kind === 'name' && !token.frozen ? this.#macros.get(token.text) : undefined;
      if (condition && token.text === 'defined') {
        if (token.expanded && this.#reservesDefined) fail(token, 'in WebGL, "defined" cannot come out of a macro');
        output.push(numberAt(token, Number(this.has(readDefinedName(input, token)))));
      } else if (!macro) {
        output.push(token.kind === 'name' ? this.#replacePredefined(token) : token);
      } else if (macro.active) {
        output.push({ ...token, frozen: true });
      } else {
        const args = macro.parameters ? this.#readArguments(input, token, macro.parameters.size) : [];
        if (!args) {
          output.push(token);
          continue;
        }
        limitNesting(depth, token);
        input.enter(
          macro,
          this.#substitute(macro, token, args, (arg) => this.expand(arg, condition, depth + 1)),
        );
      }
    }
    return output;
  }

  #readChangeableName(cursor: Cursor): Token {
    const name = cursor.expectName();
    if (
      this.predefined.has(name.text) ||
      name.text.startsWith('GL_') ||
      (this.#reservesDefined && name.text === 'defined')
    ) {
      fail(name, `the macro name "${name.text}" is reserved`);
    }
    return name;
  }

  #replacePredefined(token: Token): Token {
    if (token.text === '__LINE__') return numberAt(token, token.expanded ? this.line : token.line);
    const value = this.predefined.get(token.text);
    return value === undefined ? token : numberAt(token, value);
  }

  /** Undefined if no parenthesis follows: the name is then only a name. */
  #readArguments(input: Input, name: Token, count: number): Token[][] | undefined {
    const opening = input.next();
    if (opening?.text !== '(') {
      if (opening) input.putBack([opening]);
      return undefined;
    }
    const args: Token[][] = [[]];
    for (let depth = 0; ; ) {
      const token = input.next() ?? fail(name, `the arguments of the macro "${name.text}" are never closed with ")"`);
      this.#spend(token, name);
      if (token.text === '(') depth++;
      if (token.text === ')' && depth-- === 0) break;
      if (token.text === ',' && depth === 0) args.push([]);
      else args[args.length - 1].push(this.#macros.get(token.text)?.active ? { ...token, frozen: true } : token);
    }
    if (count === 0 && args[0].length === 0) args.shift();
    if (args.length !== count) fail(name, `the macro "${name.text}" takes ${count} argument(s), not ${args.length}`);
    return args;
  }

  /** The macro's body with the arguments put in. An argument is expanded first, unless `##` touches it. */
  #substitute(macro: Macro, use: Token, args: Token[][], expand: (arg: Token[]) => Token[]): Token[] {
    const { body, parameters } = macro;
    const expandedArgs: Token[][] = [];
    const result: Token[] = [];
    let operandStart = 0;
    for (const [i, token] of body.entries()) {
      this.#spend(token, use);
      if (token.text === '##') continue;
      const pasted = body[i - 1]?.text === '##';
      const parameter = parameters?.get(token.text);
      let part: Token[];
      if (parameter === undefined) part = [{ ...token, line: use.line, offset: use.offset, expanded: true }];
      else if (pasted || body[i + 1]?.text === '##') part = args[parameter];
      else part = expandedArgs[parameter] ??= expand(args[parameter]);
      if (!pasted) operandStart = result.length;
      for (const [j, next] of part.entries()) {
        if (parameter !== undefined) this.#spend(next, use);
        // An empty argument leaves nothing to paste onto.
        const joins = j === 0 && result.length > operandStart;
        result.push(joins ? paste(result.pop() as Token, next) : next);
      }
    }
    return result;
  }

  #spend(token: Token, use: Token): void {
    this.#tokensHandled += Math.ceil(token.text.length / 32);
    if (this.#tokensHandled > SHADER_LIMITS.macroTokens) {
      fail(use, `macros expand past the limit of ${SHADER_LIMITS.macroTokens} tokens`);
    }
  }
}

function readParameters(cursor: Cursor): Map<string, number> {
  const parameters = new Map<string, number>();
  while (!cursor.accept(')')) {
    if (parameters.size > 0) cursor.expect(',');
    const name = cursor.expectName();
    if (parameters.has(name.text)) fail(name, `two parameters are named "${name.text}"`);
    parameters.set(name.text, parameters.size);
  }
  return parameters;
}

function readDefinedName(input: Input, operator: Token): string {
  const first = input.next();
  const name = first?.text === '(' ? input.next() : first;
  if (name?.kind !== 'name' || (name !== first && input.next()?.text !== ')')) {
    fail(operator, 'expected defined(NAME) or defined NAME');
  }
  return name.text;
}

function numberAt(token: Token, value: number): Token {
  return { ...token, kind: 'number', text: String(value) };
}

function paste(left: Token, right: Token): Token {
  const text = left.text + right.text;
  const kind = kindOf(text) ?? fail(left, `"##" cannot make one token of ${describe(left)} and ${describe(right)}`);
  const token = { ...left, kind, text, frozen: false };
  limitLength(token);
  return token;
}
