import { Builder } from '../ir/builder.js';
import type { StageCode, Statement, Value } from '../ir/types.js';

/** Copies a stage through a builder, which folds and shares values anew. A pass overrides what it changes. */
export class Rewriter {
  protected readonly code: StageCode;
  protected readonly build: Builder;
  /** By the id of the old value. */
  readonly #copies: Value[];

  constructor(code: StageCode) {
    this.code = code;
    this.build = new Builder(code);
    this.#copies = new Array(code.valueCount);
  }

  run(): StageCode {
    this.list(this.code.body);
    return this.build.finish(this.code.stage);
  }

  /** What stands for an old value in the new code. */
  protected copyOf(old: Value): Value {
    if (old.op === 'constant') this.#copies[old.id] ??= this.build.value('constant', old.type, [], old.immediate);
    return this.#copies[old.id];
  }

  protected list(list: Statement[]): void {
    const copyOf = (arg: Value) => this.copyOf(arg);
    for (let i = 0; i < list.length; i++) {
      const statement = list[i];
      if (statement.kind === 'value') {
        this.#copies[statement.id] = this.value(statement, statement.args.map(copyOf));
      } else {
        this.statement(statement);
        if (this.build.statements.at(-1)?.kind === 'exit') return;
      }
    }
  }

  protected value(old: Value, args: Value[]): Value {
    return this.build.value(old.op, old.type, args, old.immediate);
  }

  protected statement(old: Exclude<Statement, Value>): void {
    const { build } = this;
    if (old.kind === 'if') {
      build.branch(
        this.copyOf(old.condition),
        () => this.list(old.whenTrue),
        () => this.list(old.whenFalse),
      );
    } else if (old.kind === 'block' || old.kind === 'loop') {
      build.append({ ...old, body: build.nested(() => this.list(old.body)) });
    } else if (old.kind === 'storeAt') {
      build.append({ ...old, index: this.copyOf(old.index), value: this.copyOf(old.value) });
    } else if (old.kind === 'store' || old.kind === 'trace' || old.kind === 'output') {
      build.append({ ...old, value: this.copyOf(old.value) });
    } else {
      build.append({ ...old });
    }
  }
}
