import type { ShaderStage } from '../../core/errors.js';
import { floatBits, fold, isArithmetic, resultType } from './fold.js';
import { simplify } from './simplify.js';
import type { ArithmeticOp, ArrayInfo, Op, ScalarType, StageCode, Statement, Value } from './types.js';

const COMMUTATIVE = new Set(
  'add mul min max eq ne iadd imul imin imax umin umax iand ior ixor ieq ine and or xor'.split(' '),
);

const HASH_FACTOR = 0x9e3779b1;

export interface Checkpoint {
  statements: number;
  available: number;
}

export function isConstant(value: Value): boolean {
  return value.op === 'constant';
}

function isSame(value: Value, op: Op, args: Value[], immediate: number): boolean {
  return value.op === op && value.immediate === immediate && value.args.every((arg, i) => arg === args[i]);
}

/** Writes the code of one stage. It folds constants, applies identities and never computes a value twice in a scope. */
export class Builder {
  readonly variables: ScalarType[];
  readonly arrays: ArrayInfo[];
  valueCount = 0;
  /** Arithmetic asked for so far, including what was folded or found in scope. */
  operations = 0;
  /** The list being written. */
  statements: Statement[] = [];
  readonly #constants = {
    float: new Map<number, Value>(),
    int: new Map<number, Value>(),
    bool: new Map<number, Value>(),
  };
  /** The pure values in scope, by a hash of their operands, and their keys in order of appearance. */
  readonly #available = new Map<number, Value>();
  readonly #availableKeys: number[] = [];

  /** A pass gives the code that it rebuilds, so that variables and arrays keep their numbers. */
  constructor(previous?: Pick<StageCode, 'variables' | 'arrays'>) {
    this.variables = [...(previous?.variables ?? [])];
    this.arrays = [...(previous?.arrays ?? [])];
  }

  /** Equal constants are the same object. */
  constant(type: ScalarType, number: number): Value {
    const immediate = type === 'float' ? Math.fround(number) : number | 0;
    const key = type === 'float' ? floatBits(number) : immediate;
    let value = this.#constants[type].get(key);
    if (!value) {
      value = this.#create('constant', type, [], immediate);
      this.#constants[type].set(key, value);
    }
    return value;
  }

  float(number: number): Value {
    return this.constant('float', number);
  }

  int(number: number): Value {
    return this.constant('int', number);
  }

  bool(truth: boolean): Value {
    return this.constant('bool', +truth);
  }

  op(op: ArithmeticOp, ...args: Value[]): Value {
    return this.#arithmetic(op, args);
  }

  #arithmetic(op: ArithmeticOp, args: Value[]): Value {
    this.operations++;
    const type = resultType(op) ?? (args[1].type as ScalarType);
    if (args.every(isConstant)) {
      return this.constant(type, fold(op, args[0].immediate, args[1]?.immediate, args[2]?.immediate));
    }
    if (COMMUTATIVE.has(op) && !isConstant(args[1]) && (isConstant(args[0]) || args[0].id > args[1].id)) args.reverse();
    return simplify(this, op, args[0], args[1], args[2]) ?? this.#numbered(op, type, args, 0);
  }

  /** Any instruction, from its parts. It keeps `args`, and may reorder them. */
  value(op: Op, type: Value['type'], args: Value[] = [], immediate = 0): Value {
    if (isArithmetic(op)) return this.#arithmetic(op, args);
    if (op === 'constant') return this.constant(type as ScalarType, immediate);
    if ((op === 'uniformAt' || op === 'blockWordAt') && isConstant(args[0]))
      return this.value(op === 'uniformAt' ? 'uniform' : 'blockWord', type, [], immediate + args[0].immediate);
    const table = op === 'loadAt' ? this.arrays[immediate].constants : undefined;
    if (table && isConstant(args[0])) return this.constant(type as ScalarType, table[args[0].immediate]);
    if (table || (op !== 'load' && op !== 'loadAt')) return this.#numbered(op, type, args, immediate);
    const load = this.#create(op, type, args, immediate);
    this.append(load);
    return load;
  }

  /** A new variable's number. */
  variable(type: ScalarType): number {
    return this.variables.push(type) - 1;
  }

  load(variable: number): Value {
    return this.value('load', this.variables[variable], [], variable);
  }

  store(variable: number, value: Value): void {
    this.append({ kind: 'store', variable, value });
  }

  append(statement: Statement): void {
    this.statements.push(statement);
  }

  checkpoint(): Checkpoint {
    return { statements: this.statements.length, available: this.#availableKeys.length };
  }

  /** Takes out the statements appended since a checkpoint in the same list. Their values go out of scope. */
  cut(since: Checkpoint): Statement[] {
    for (const key of this.#availableKeys.splice(since.available)) this.#available.delete(key);
    return this.statements.splice(since.statements);
  }

  /** The statements that `write` appends, for the caller to put in an `if`, a block or a loop. */
  nested(write: () => void): Statement[] {
    const outer = this.statements;
    this.statements = [];
    const start = this.checkpoint();
    write();
    const inner = this.cut(start);
    this.statements = outer;
    return inner;
  }

  /** An `if`, or only the side that a constant condition takes, or nothing if both sides are empty. */
  branch(condition: Value, writeTrue: () => void, writeFalse: () => void = () => {}): void {
    if (isConstant(condition)) {
      (condition.immediate ? writeTrue : writeFalse)();
      return;
    }
    const whenTrue = this.nested(writeTrue);
    const whenFalse = this.nested(writeFalse);
    if (whenTrue.length + whenFalse.length > 0) this.append({ kind: 'if', condition, whenTrue, whenFalse });
  }

  finish(stage: ShaderStage): StageCode {
    return {
      stage,
      body: this.statements,
      variables: this.variables,
      arrays: this.arrays,
      valueCount: this.valueCount,
    };
  }

  #create(op: Op, type: Value['type'], args: Value[], immediate: number): Value {
    return { kind: 'value', id: this.valueCount++, op, type, args, immediate };
  }

  #numbered(op: Op, type: Value['type'], args: Value[], immediate: number): Value {
    let key = Math.imul(immediate + op.length, HASH_FACTOR) >>> 2;
    for (let i = 0; i < args.length; i++) key = Math.imul(key + args[i].id, HASH_FACTOR) >>> 2;
    // A key that is taken passes on to the next. Keys are given up last first, so no gap hides a value.
    let value = this.#available.get(key);
    while (value && !isSame(value, op, args, immediate)) value = this.#available.get(++key);
    if (!value) {
      value = this.#create(op, type, args, immediate);
      this.append(value);
      this.#available.set(key, value);
      this.#availableKeys.push(key);
    }
    return value;
  }
}
