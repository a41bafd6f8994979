// The preprocessor: source text in, tokens out, with directives obeyed and macros expanded.

import { type Dialect, ES_100, ES_300 } from '../dialect.js';
import { SHADER_LIMITS } from '../limits.js';
import type { Extension, ShaderRules } from '../rules.js';
import { fail, type ShaderSource, START } from '../source.js';
import { evaluateInteger } from './condition.js';
import { Cursor, ShaderTokens } from './cursor.js';
import { describe, Lexer, type Token } from './lexer.js';
import { Macros } from './macros.js';

/** An `#if` whose `#endif` is still to come. */
interface Conditional {
  opening: Token;
  /** `waiting` has not met a true condition yet; `finished` has, or lies inside skipped text. */
  state: 'waiting' | 'taking' | 'finished';
  hasElse: boolean;
}

const NO_TOKEN: Token = { ...START, kind: 'end', text: '', spaced: false, expanded: false, frozen: false };

/** The tokens of a shader. */
export function preprocess(shader: ShaderSource, rules: ShaderRules): ShaderTokens {
  const { length } = shader.source;
  if (length > SHADER_LIMITS.sourceLength) {
    fail(START, `the source has ${length} characters; the limit is ${SHADER_LIMITS.sourceLength}`);
  }
  return new Preprocessor(shader, rules).run();
}

class Preprocessor {
  readonly #shader: ShaderSource;
  readonly #lexer: Lexer;
  readonly #rules: ShaderRules;
  readonly #macros: Macros;
  readonly #dialect: Dialect;
  readonly #available: Extension[];
  readonly #enabled = new Set<Extension>();
  /** The first line, until it has been dealt with. */
  #firstLine: Token[] | undefined;
  readonly #conditionals: Conditional[] = [];
  /** What is left of the current line of code, last token first. */
  #code: Token[] = [];
  #codeHasBegun = false;
  #allInvariant = false;

  constructor(shader: ShaderSource, rules: ShaderRules) {
    this.#shader = shader;
    this.#rules = rules;
    this.#lexer = new Lexer(shader.source, SHADER_LIMITS[rules.webgl === 1 ? 'webgl1TokenLength' : 'tokenLength']);
    this.#macros = new Macros(!!rules.webgl);
    this.#dialect = this.#readVersion();
    this.#available = this.#dialect.extensions.filter((name) => rules.extensions.includes(name));
    this.#macros.predefined.set('__VERSION__', this.#dialect.version);
    for (const name of this.#available) this.#macros.predefined.set(name, 1);
  }

  run(): ShaderTokens {
    const tokens = this.#macros.expand(() => this.#nextCodeToken());
    const unclosed = this.#conditionals.pop()?.opening;
    if (unclosed) fail(unclosed, `this #${unclosed.text} has no #endif`);
    const language = {
      stage: this.#shader.stage,
      dialect: this.#dialect,
      rules: this.#rules,
      extensions: this.#enabled,
    };
    return new ShaderTokens(tokens, tokens.at(-1) ?? NO_TOKEN, language, this.#allInvariant);
  }

  get #skipping(): boolean {
    return (this.#conditionals.at(-1)?.state ?? 'taking') !== 'taking';
  }

  #readVersion(): Dialect {
    const line = this.#lexer.readLine();
    const words = line.map((token) => token.text).join(' ');
    if (line[0]?.text !== '#' || line[1]?.text !== 'version') this.#firstLine = line;
    if (this.#firstLine || words === '# version 100') return ES_100;
    if (this.#rules.highestVersion === 100) fail(line[0], 'only GLSL ES 1.00 is supported here: write "#version 100"');
    if (words !== '# version 300 es')
      fail(line[0], 'only GLSL ES is supported: write "#version 300 es" or "#version 100"');
    if (this.#rules.webgl && line[0].line > 1) fail(line[0], '"#version 300 es" must be on the very first line');
    return ES_300;
  }

  #nextCodeToken(): Token | undefined {
    while (this.#code.length === 0) {
      if (this.#skipping) this.#lexer.skipPlainLines();
      const line = this.#firstLine ?? this.#lexer.readLine();
      this.#firstLine = undefined;
      if (line.length === 0) return undefined;
      if (line[0].text === '#') this.#obey(new Cursor(line.slice(1), line[line.length - 1], 'line'));
      else if (!this.#skipping) this.#code = line.reverse();
    }
    const token = this.#code.pop() as Token;
    this.#codeHasBegun = true;
    this.#macros.line = token.line;
    return token;
  }

  #obey(cursor: Cursor): void {
    if (cursor.done) return;
    const directive = cursor.next();
    this.#macros.line = directive.line;
    if (/^if(n?def)?$/.test(directive.text)) this.#openConditional(directive, cursor);
    else if (/^(elif|else|endif)$/.test(directive.text)) this.#continueConditional(directive, cursor);
    else if (!this.#skipping) this.#obeyUnconditional(directive, cursor);
  }

  #obeyUnconditional(directive: Token, cursor: Cursor): void {
    switch (directive.text) {
      case 'define':
        this.#macros.define(cursor);
        break;
      case 'undef':
        this.#macros.undefine(cursor);
        break;
      case 'line':
        this.#renumber(this.#expandRest(cursor, false));
        break;
      case 'extension':
        this.#setExtension(directive, cursor);
        break;
      case 'pragma':
        this.#pragma(directive, spell(cursor));
        break;
      default:
        if (directive.text === 'error') fail(directive, `#error ${spell(cursor)}`);
        if (directive.text === 'version') fail(directive, '#version can stand only once, on the first line');
        fail(directive, `${describe(directive)} is not a directive of ${this.#dialect.name}`);
    }
  }

  #openConditional(opening: Token, cursor: Cursor): void {
    const state = this.#skipping ? 'finished' : this.#holds(opening, cursor) ? 'taking' : 'waiting';
    this.#conditionals.push({ opening, state, hasElse: false });
  }

  #continueConditional(directive: Token, cursor: Cursor): void {
    const { text } = directive;
    const conditional = this.#conditionals.pop() ?? fail(directive, `this #${text} has no #if`);
    if (text !== 'elif' && !this.#skipping) cursor.expectEnd();
    if (text === 'endif') return;
    if (conditional.hasElse) fail(directive, `#${text} cannot follow #else`);
    conditional.hasElse = text === 'else';
    if (conditional.state !== 'waiting') conditional.state = 'finished';
    else if (conditional.hasElse || this.#holds(directive, cursor)) conditional.state = 'taking';
    this.#conditionals.push(conditional);
  }

  #holds({ text }: Token, line: Cursor): boolean {
    const byName = text.endsWith('def');
    const cursor = byName ? line : this.#expandRest(line, true);
    const holds = byName
      ? this.#macros.has(cursor.expectName().text) === (text === 'ifdef')
      : evaluateInteger(cursor) !== 0;
    cursor.expectEnd();
    return holds;
  }

  #expandRest(cursor: Cursor, condition: boolean): Cursor {
    const rest = cursor.rest();
    return new Cursor(this.#macros.expand(rest, condition), cursor.peek(rest.length), 'line');
  }

  #renumber(cursor: Cursor): void {
    const first = cursor.peek();
    const line = evaluateInteger(cursor);
    const file = cursor.done ? undefined : evaluateInteger(cursor);
    cursor.expectEnd();
    if (Math.min(line, file ?? 0) < 0) fail(first, '#line takes no negative number');
    this.#lexer.numberNextLine(line);
    if (file !== undefined) this.#macros.predefined.set('__FILE__', file);
  }

  /** Results here are always invariant, so that pragma matters only to linking. No other means anything. */
  #pragma(directive: Token, text: string): void {
    if (text !== 'STDGL invariant(all)') return;
    if (this.#shader.stage === 'vertex') this.#allInvariant = true;
    else if (this.#dialect === ES_300) fail(directive, 'only a vertex shader can use #pragma STDGL invariant(all)');
  }

  #setExtension(directive: Token, cursor: Cursor): void {
    const name = cursor.expectName();
    cursor.expect(':');
    const isAll = name.text === 'all';
    const behaviors = isAll ? ['warn', 'disable'] : ['require', 'enable', 'warn', 'disable'];
    const behavior = behaviors.find((word) => cursor.accept(word)) ?? cursor.unexpected(behaviors.join(' or '));
    cursor.expectEnd();
    if (this.#codeHasBegun && (this.#dialect.extensionsComeFirst || behavior === 'disable'))
      fail(directive, '#extension must come before any code');
    const named = this.#available.filter((extension) => isAll || extension === name.text);
    if (behavior === 'require' && named.length === 0)
      fail(name, `the extension ${name.text} is not supported in ${this.#dialect.name} here`);
    for (const extension of named) this.#enabled[behavior === 'disable' ? 'delete' : 'add'](extension);
  }
}

/** The rest of a directive as text that is safe to print. */
function spell(cursor: Cursor): string {
  const words = cursor.rest().map(({ text, spaced }) => (spaced ? ` ${text}` : text));
  return words.join('').replace(/\p{C}/gu, ' ').trim().slice(0, 1000);
}
