// Control flow for lanes that run in step. `active` has all ones in the lanes whose turn it is. Where all lanes go the
// same way, a branch is a real one and the mask is not touched.

import { LIMITS } from '../../../core/limits.js';
import type { Statement, Value } from '../../ir/types.js';
import {
  type Branch,
  costOf,
  costOfList,
  endsInExit,
  type Labelled,
  type Loop,
  storedVariables,
} from '../../passes/walk.js';
import type { Code, Target } from './code.js';
import type { ShaderFunction } from './function.js';
import type { Prologue } from './invariants.js';
import type { VectorOp } from './opcodes.js';
import { outputRow } from './rows.js';
import type { Values } from './values.js';

/** Cheaper code is run even for no lanes, as a test costs as much. Any loop costs more, so none starts without lanes. */
const WORTH_SKIPPING = 16;

export class ControlFlow {
  readonly #shader: ShaderFunction;
  readonly #code: Code;
  readonly #values: Values;
  readonly #prologue: Prologue;
  /** The end of the work on the vectors in hand. */
  readonly #done: Target;
  /** The nearest place at which lanes may be waiting: where to go when none is active. */
  #join: Target;
  /** For each open block and loop: its end, and the lanes that have left it, if those have to be collected. */
  readonly #labels = new Map<number, { end: Target; left?: number[] }>();

  constructor(shader: ShaderFunction, code: Code, values: Values, prologue: Prologue, done: Target) {
    this.#shader = shader;
    this.#code = code;
    this.#values = values;
    this.#prologue = prologue;
    this.#done = done;
    this.#join = done;
  }

  /** A list that `repeats` must not reach its end with no lanes. */
  list(statements: Statement[], repeats = false): void {
    const { active, divergence } = this.#shader;
    const lastToShed = statements.findLast((statement) => divergence.shedding.has(statement));
    let remaining = lastToShed ? costOfList(statements) : 0;
    this.#values.scoped(() => {
      for (const statement of statements) {
        this.#statement(statement);
        this.#values.finish(statement);
        if (lastToShed) remaining -= costOf(statement);
        const worthTesting = remaining >= WORTH_SKIPPING || (repeats && statement === lastToShed);
        if (worthTesting && divergence.shedding.has(statement)) this.branchIfNone(active, this.#join);
      }
    });
  }

  branchIfNone(lanes: number[], target: Target, among?: number[]): void {
    for (const copy of this.#shader.frame.copies) {
      this.#code.get(lanes[copy]);
      if (among) this.#code.get(among[copy]).vector('and');
      if (copy > 0) this.#code.vector('or');
    }
    this.#code.vector('anyTrue').scalar('eqz').branch('brIf', target);
  }

  #statement(statement: Statement): void {
    const code = this.#code;
    const values = this.#values;
    const { frame, active, kept, divergence, storage } = this.#shader;
    switch (statement.kind) {
      case 'value':
        if (values.isDeferred(statement)) return;
        values.compute(statement);
        this.#shader.saveIfNeededLater(code, statement, values);
        return;
      case 'store': {
        const locals = this.#shader.variables[statement.variable];
        for (const copy of frame.distinct(locals)) {
          values.push(statement.value, copy);
          if (divergence.maskedStores.has(statement)) code.get(locals[copy]).get(active[copy]).vector('bitselect');
          code.set(locals[copy]);
        }
        return;
      }
      case 'storeAt':
        for (const site of values.sites) storage.writeStore(site, statement, active[site.copy]);
        return;
      case 'output':
        frame.storeRow(code, outputRow(statement.name, statement.index), (copy) => values.push(statement.value, copy));
        return;
      case 'discard':
        // The lanes stay active, so that their neighbours' derivatives stay right.
        this.#combine(kept, kept, 'andNot', active);
        this.branchIfNone(kept, this.#done);
        return;
      case 'exit':
        this.#exit(statement);
        return;
      case 'if':
        if (divergence.isUniform(statement.condition)) this.#uniformBranch(statement);
        else this.#divergentBranch(statement);
        return;
      case 'block':
      case 'loop':
        this.#labelled(statement);
    }
  }

  #uniformBranch({ condition, whenTrue, whenFalse }: Branch): void {
    const code = this.#code;
    const side = (list: Statement[], expected: boolean): void => {
      if (this.#shader.isInvariant(condition)) this.#prologue.guard(condition, expected, () => this.list(list));
      else this.list(list);
    };
    if (this.#shader.isInvariant(condition)) this.#prologue.pushCondition(code, condition);
    else this.#values.push(condition, 0).extractLane(0);
    code.nest('if', () => {
      side(whenTrue, true);
      if (whenFalse.length === 0) return;
      code.scalar('else');
      side(whenFalse, false);
    });
  }

  #divergentBranch(branch: Branch): void {
    const { frame, active, divergence } = this.#shader;
    const { condition, whenTrue, whenFalse } = branch;
    const before = this.#copyOf(active);
    const others = frame.vectors();
    this.#split(others, 'andNot', condition);
    this.#split(active, 'and', condition);
    this.#side(whenTrue);
    const afterTrue = this.#copyOf(active);
    this.#assign(active, others);
    this.#side(whenFalse);
    if (!divergence.shedding.has(branch)) this.#assign(active, before);
    else if (!endsInExit(whenTrue)) this.#combine(active, active, 'or', afterTrue);
    frame.release([...before, ...others, ...afterTrue]);
  }

  #side(list: Statement[]): void {
    if (list.length === 0) return;
    this.#joining((end) => {
      if (costOfList(list) >= WORTH_SKIPPING) this.branchIfNone(this.#shader.active, end);
      this.list(list);
    });
  }

  #labelled(statement: Labelled): void {
    const code = this.#code;
    const { frame, active, divergence } = this.#shader;
    const write = (end: Target, left?: number[]): void => {
      this.#labels.set(statement.label, { end, left });
      if (statement.kind === 'loop') this.#loop(statement, end);
      else this.list(statement.body);
    };
    if (!divergence.partial.has(statement)) {
      code.nest('block', write);
    } else if (divergence.shedding.has(statement)) {
      const left = frame.vectors();
      for (const local of left) code.splat(0).set(local);
      this.#joining((end) => write(end, left));
      this.#combine(active, active, 'or', left);
      frame.release(left);
    } else {
      const before = this.#copyOf(active);
      this.#joining(write);
      this.#assign(active, before);
      frame.release(before);
    }
  }

  #loop(loop: Loop, end: Target): void {
    const { body, short } = loop;
    const code = this.#code;
    const values = this.#values;
    const { active, kept, discards, iterations } = this.#shader;
    // Short loops inside others can still multiply up to the budget.
    const counted = !short || values.loops > 0;
    values.loops++;
    code.nest('loop', (start) => {
      if (discards) this.branchIfNone(active, end, kept);
      this.list(body, true);
      this.#interleaveCopies(loop);
      if (!counted) {
        code.branch('br', start);
        return;
      }
      code.get(iterations).int(1).scalar('add').tee(iterations);
      code
        .int(LIMITS.loopIterations + 1)
        .scalar('ltU')
        .branch('brIf', start);
      code.int(~loop.line).scalar('return');
    });
    values.loops--;
  }

  /**
   * V8 emits all that one copy needs before it starts on the next, too far apart for the CPU to overlap four. It takes
   * them in turns if one result seems to depend on them all, so a variable has their bits mixed in, masked by zero.
   */
  #interleaveCopies(loop: Loop): void {
    const { frame, variables, divergence } = this.#shader;
    const variable = [...storedVariables(loop)].find((stored) => !divergence.isUniformVariable(stored));
    if (frame.copies.length < 4 || variable === undefined) return;
    const [a, b, c, d] = variables[variable];
    this.#code.get(d).get(a).get(b).vector('or').get(c).get(d).vector('or').vector('or');
    this.#code.splat(0).vector('and').vector('or').set(d);
  }

  #exit(exit: Extract<Statement, { kind: 'exit' }>): void {
    const { active, divergence } = this.#shader;
    const { end, left } = this.#labels.get(exit.label) as { end: Target; left?: number[] };
    if (!divergence.partial.has(exit)) {
      this.#code.branch('br', end);
      return;
    }
    if (left) this.#combine(left, left, 'or', active);
    for (const local of active) this.#code.splat(0).set(local);
    this.#code.branch('br', this.#join);
  }

  /** A block after which lanes wait. */
  #joining(write: (end: Target) => void): void {
    const outer = this.#join;
    this.#code.nest('block', (end) => {
      this.#join = end;
      write(end);
    });
    this.#join = outer;
  }

  #split(into: number[], op: 'and' | 'andNot', condition: Value): void {
    for (const copy of this.#shader.frame.copies) {
      this.#code.get(this.#shader.active[copy]);
      this.#values.push(condition, copy).vector(op).set(into[copy]);
    }
  }

  #combine(into: number[], a: number[], op: VectorOp, b: number[]): void {
    for (const copy of this.#shader.frame.copies) this.#code.get(a[copy]).get(b[copy]).vector(op).set(into[copy]);
  }

  #assign(into: number[], from: number[]): void {
    for (const copy of this.#shader.frame.copies) this.#code.get(from[copy]).set(into[copy]);
  }

  #copyOf(lanes: number[]): number[] {
    const copy = this.#shader.frame.vectors();
    this.#assign(copy, lanes);
    return copy;
  }
}
