import type { Token } from '../preprocess/lexer.js';
import { fail } from '../source.js';
import type { Precision, StructType } from '../types.js';
import type { UserFunction, Variable } from './tree.js';

/** What a name stands for. Default precisions are scoped as names are, so they are kept here too. */
export type Meaning =
  | { kind: 'variable'; variable: Variable }
  | { kind: 'struct'; type: StructType }
  /** By their parameter types, as `typeList` spells them. */
  | { kind: 'function'; overloads: Map<string, UserFunction> }
  | { kind: 'uniform block' }
  | { kind: 'precision'; precision: Precision };

interface Binding {
  meaning: Meaning;
  level: number;
  /** The binding of the same name that this one hides. */
  hidden?: Binding;
}

export class Scopes {
  readonly #bindings = new Map<string, Binding | undefined>();
  /** The names bound in each open scope, outermost first. */
  readonly #levels: string[][] = [[]];
  readonly #reserved: RegExp;

  constructor(webgl: boolean) {
    this.#reserved = webgl ? /^(?:gl|_?webgl)_|__/ : /^gl_/;
  }

  get isGlobal(): boolean {
    return this.#levels.length === 1;
  }

  find(name: string): Meaning | undefined {
    return this.#bindings.get(name)?.meaning;
  }

  /** Binds a name that the shader chose. */
  declare(name: Token, meaning: Meaning): void {
    this.rejectReserved(name);
    const existing = this.#bindings.get(name.text);
    if (existing?.level === this.#levels.length) {
      fail(name, `"${name.text}" is already declared in this scope, as a ${existing.meaning.kind}`);
    }
    this.bind(name.text, meaning);
  }

  rejectReserved(name: Token): void {
    const [part] = this.#reserved.exec(name.text) ?? [];
    if (part)
      fail(
        name,
        `"${name.text}" cannot be declared: names that ${part === '__' ? 'contain' : 'start with'} ${part} are reserved`,
      );
  }

  bind(name: string, meaning: Meaning): void {
    const level = this.#levels.length;
    this.#bindings.set(name, { meaning, level, hidden: this.#bindings.get(name) });
    this.#levels[level - 1].push(name);
  }

  inside<T>(check: () => T): T {
    const names: string[] = [];
    this.#levels.push(names);
    const result = check();
    for (const name of names) this.#bindings.set(name, this.#bindings.get(name)?.hidden);
    this.#levels.pop();
    return result;
  }

  /** `type` is `float`, `int` or a sampler. */
  setPrecision(type: string, precision: Precision): void {
    this.bind(`precision ${type}`, { kind: 'precision', precision });
  }

  precisionOf(type: string): Precision | undefined {
    const meaning = this.find(`precision ${type}`);
    return meaning?.kind === 'precision' ? meaning.precision : undefined;
  }
}
