// The preprocessor: source text in, tokens out, with directives obeyed and macros expanded.

import { SHADER_LIMITS } from '../limits.js';
import { fail, type ShaderSource, START } from '../source.js';
import { evaluateInteger } from './condition.js';
import { Cursor } from './cursor.js';
import { describe, Lexer, type Token } from './lexer.js';
import { Macros } from './macros.js';

/** An `#if` whose `#endif` is still to come. */
interface Conditional {
  opening: Token;
  /** `waiting` has not met a true condition yet; `finished` has, or lies inside skipped text. */
  state: 'waiting' | 'taking' | 'finished';
  hasElse: boolean;
}

/** The tokens of a shader. */
export function preprocess(shader: ShaderSource): Cursor {
  const { length } = shader.source;
  if (length > SHADER_LIMITS.sourceLength) {
    fail(START, `the source has ${length} characters; the limit is ${SHADER_LIMITS.sourceLength}`);
  }
  return new Preprocessor(shader).run();
}

class Preprocessor {
  private readonly shader: ShaderSource;
  private readonly lexer: Lexer;
  private readonly macros = new Macros();
  private readonly conditionals: Conditional[] = [];
  /** What is left of the current line of code, last token first. */
  private code: Token[] = [];
  private codeHasBegun = false;

  constructor(shader: ShaderSource) {
    this.shader = shader;
    this.lexer = new Lexer(shader.source);
  }

  run(): Cursor {
    const version = this.readVersion();
    const tokens = this.macros.expand(() => this.nextCodeToken());
    const unclosed = this.conditionals.pop()?.opening;
    if (unclosed) fail(unclosed, `this #${unclosed.text} has no #endif`);
    return new Cursor(tokens, tokens.at(-1) ?? version, 'shader');
  }

  private get skipping(): boolean {
    return (this.conditionals.at(-1)?.state ?? 'taking') !== 'taking';
  }

  private readVersion(): Token {
    const line = this.lexer.readLine();
    const words = line.map((token) => token.text).join(' ');
    if (words === '# version 300 es') return line[0];
    if (words.startsWith('# version')) fail(line[0], 'only GLSL ES 3.00 is supported: write "#version 300 es"');
    return fail(line[0] ?? START, 'add "#version 300 es" as the first line: shaders are GLSL ES 3.00');
  }

  private nextCodeToken(): Token | undefined {
    while (this.code.length === 0) {
      const line = this.lexer.readLine();
      if (line.length === 0) return undefined;
      if (line[0].text === '#') this.obey(new Cursor(line.slice(1), line[line.length - 1], 'line'));
      else if (!this.skipping) this.code = line.reverse();
    }
    const token = this.code.pop() as Token;
    this.codeHasBegun = true;
    this.macros.line = token.line;
    return token;
  }

  private obey(cursor: Cursor): void {
    if (cursor.done) return;
    const directive = cursor.next();
    this.macros.line = directive.line;
    if (/^if(n?def)?$/.test(directive.text)) this.openConditional(directive, cursor);
    else if (/^(elif|else|endif)$/.test(directive.text)) this.continueConditional(directive, cursor);
    else if (!this.skipping) this.obeyUnconditional(directive, cursor);
  }

  private obeyUnconditional(directive: Token, cursor: Cursor): void {
    switch (directive.text) {
      case 'define':
        this.macros.define(cursor);
        break;
      case 'undef':
        this.macros.undefine(cursor);
        break;
      case 'line':
        this.renumber(this.expandRest(cursor, false));
        break;
      case 'extension':
        this.checkExtension(directive, cursor);
        break;
      case 'pragma':
        // Results here are always invariant, and no other pragma means anything.
        if (this.shader.stage === 'fragment' && spell(cursor) === 'STDGL invariant(all)') {
          fail(directive, 'only a vertex shader can use #pragma STDGL invariant(all)');
        }
        break;
      default:
        if (directive.text === 'error') fail(directive, `#error ${spell(cursor)}`);
        if (directive.text === 'version') fail(directive, '#version can stand only once, on the first line');
        fail(directive, `${describe(directive)} is not a directive of GLSL ES 3.00`);
    }
  }

  private openConditional(opening: Token, cursor: Cursor): void {
    const state = this.skipping ? 'finished' : this.holds(opening, cursor) ? 'taking' : 'waiting';
    this.conditionals.push({ opening, state, hasElse: false });
  }

  private continueConditional(directive: Token, cursor: Cursor): void {
    const { text } = directive;
    const conditional = this.conditionals.pop() ?? fail(directive, `this #${text} has no #if`);
    if (text !== 'elif' && !this.skipping) cursor.expectEnd();
    if (text === 'endif') return;
    if (conditional.hasElse) fail(directive, `#${text} cannot follow #else`);
    conditional.hasElse = text === 'else';
    if (conditional.state !== 'waiting') conditional.state = 'finished';
    else if (conditional.hasElse || this.holds(directive, cursor)) conditional.state = 'taking';
    this.conditionals.push(conditional);
  }

  private holds({ text }: Token, line: Cursor): boolean {
    const byName = text.endsWith('def');
    const cursor = byName ? line : this.expandRest(line, true);
    const holds = byName
      ? this.macros.has(cursor.expectName().text) === (text === 'ifdef')
      : evaluateInteger(cursor) !== 0;
    cursor.expectEnd();
    return holds;
  }

  private expandRest(cursor: Cursor, condition: boolean): Cursor {
    const rest = cursor.rest();
    return new Cursor(this.macros.expand(rest, condition), cursor.peek(rest.length), 'line');
  }

  private renumber(cursor: Cursor): void {
    const first = cursor.peek();
    const line = evaluateInteger(cursor);
    const file = cursor.done ? undefined : evaluateInteger(cursor);
    cursor.expectEnd();
    if (Math.min(line, file ?? 0) < 0) fail(first, '#line takes no negative number');
    this.lexer.numberNextLine(line);
    if (file !== undefined) this.macros.predefined.set('__FILE__', file);
  }

  /** There are no extensions, which matters only to a shader that requires one. */
  private checkExtension(directive: Token, cursor: Cursor): void {
    if (this.codeHasBegun) fail(directive, '#extension must come before any code');
    const name = cursor.expectName();
    cursor.expect(':');
    if (name.text !== 'all' && cursor.at('require')) fail(name, `the extension ${name.text} is not supported`);
    const behaviors = name.text === 'all' ? ['warn', 'disable'] : ['enable', 'warn', 'disable'];
    if (!behaviors.some((behavior) => cursor.accept(behavior))) cursor.unexpected(behaviors.join(' or '));
    cursor.expectEnd();
  }
}

/** The rest of a directive as text that is safe to print. */
function spell(cursor: Cursor): string {
  const words = cursor.rest().map(({ text, spaced }) => (spaced ? ` ${text}` : text));
  return words.join('').replace(/\p{C}/gu, ' ').trim().slice(0, 1000);
}
