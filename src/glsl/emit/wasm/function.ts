import type { ProgramInterface } from '../../../core/program.js';
import {
  DRAW_PACKS_COLOR,
  type MAX_UNBATCHED_VECTORS,
  ROW_BYTES,
  ROW_KEPT,
  TEXTURE_CAN_PACK,
} from '../../../core/shader-abi.js';
import type { StageCode, Statement, Value } from '../../ir/types.js';
import { Divergence } from '../../passes/divergence.js';
import { contains, nestedLists, operandsOf, walk } from '../../passes/walk.js';
import { Code, VECTOR_BYTES } from './code.js';
import { ControlFlow } from './control.js';
import { Prologue } from './invariants.js';
import type { ImportedFunction } from './module.js';
import { arrayOf, type BatchedCall, type Sweep, touchedIn, variableOf } from './plan.js';
import { Rows } from './rows.js';
import { schedule } from './schedule.js';
import { fixedRow, ROWS, type Row, StackFrame, VECTOR_COUNT } from './stack-frame.js';
import { Storage } from './storage.js';
import { TextureCalls } from './textures.js';
import { Values } from './values.js';

export interface FunctionPlan {
  code: StageCode;
  sweeps: Sweep[];
  /** How many vectors are worked on at once. */
  copies: 1 | 2 | typeof MAX_UNBATCHED_VECTORS;
  isInvariant(value: Value): boolean;
}

const isDiscard = ({ kind }: Statement): boolean => kind === 'discard';

function isOnlyLookup({ tintedLookup: lookup }: ProgramInterface): boolean {
  return (
    lookup?.choices.length === 1 &&
    lookup.tints.every(({ constant, uniforms, varying }) => constant === 1 && uniforms.length === 0 && varying < 0)
  );
}

/** Writes `vertex` or `fragment`: for each sweep a prologue, a loop over the batch, and the texture calls after it. */
export class ShaderFunction {
  readonly body = new Code();
  readonly frame: StackFrame;
  readonly divergence: Divergence;
  readonly storage: Storage;
  readonly rows: Rows;
  readonly textures: TextureCalls;
  readonly isInvariant: (value: Value) => boolean;
  readonly discards: boolean;
  /** Locals, by copy: each variable, the lanes whose turn it is, and the lanes that have not been discarded. */
  readonly variables: number[][];
  readonly active: number[];
  readonly kept: number[];
  /** A local that counts the loop iterations for the vectors in hand. */
  readonly iterations: number;
  /** A local with the address that the cursors stop at. */
  readonly #end: number;
  /** The last sweep to need each value. A call counts as the sweep after it. */
  readonly #lastSweepWithValue = new Map<Value, number>();
  readonly #lastSweepWithVariable: number[] = [];
  readonly #variableRows: Row[] = [];
  /** The call that can give the packed colour itself. */
  readonly #packingCall: Value | undefined;
  #sweep = 0;
  #keptIsInRow = false;

  constructor(
    { code, sweeps: planned, copies, isInvariant }: FunctionPlan,
    program: ProgramInterface,
    imports: ImportedFunction[],
  ) {
    const frame = new StackFrame(code, copies);
    const sweeps = planned.map(({ statements, calls }) => ({
      statements: schedule(statements, copies, isInvariant),
      calls,
    }));
    const scheduled = sweeps.flatMap(({ statements, calls }) => [...statements, ...calls.map(({ value }) => value)]);
    this.frame = frame;
    this.divergence = new Divergence({ ...code, body: scheduled });
    this.storage = new Storage(frame, program);
    this.rows = new Rows(frame);
    this.textures = new TextureCalls(frame, this.storage, program.samplers, imports);
    this.isInvariant = isInvariant;
    this.discards = contains(code.body, isDiscard);
    this.variables = code.variables.map((_, variable) => frame.vectors(this.divergence.isUniformVariable(variable)));
    this.active = frame.vectors();
    this.kept = frame.vectors();
    this.iterations = frame.scalar();
    this.#end = frame.scalar();
    this.#packingCall = code.stage === 'fragment' && isOnlyLookup(program) ? sweeps[0].calls[0]?.value : undefined;
    if (sweeps.length > 1) this.#findLastUses(sweeps);

    const work = new Code();
    for (const sweep of sweeps) {
      this.#writeSweep(work, sweep);
      this.#sweep++;
    }
    const { body } = this;
    body
      .get(VECTOR_COUNT)
      .scalar('eqz')
      .nest('if', () => body.int(0).scalar('return'));
    body.get(VECTOR_COUNT).int(VECTOR_BYTES).scalar('mul').get(ROWS).scalar('add').set(this.#end);
    this.storage.writeConstantArrays(body);
    body.append(this.rows.setup.bytes).append(work.bytes).int(0);
  }

  /** To be called when the value has just been computed. */
  saveIfNeededLater(code: Code, value: Value, values: Values): void {
    if ((this.#lastSweepWithValue.get(value) ?? 0) > this.#sweep) this.#save(code, value, values);
  }

  #save(code: Code, value: Value, values: Values): void {
    this.frame.storeRow(code, this.rows.add(value), (copy) => values.push(value, copy));
  }

  #findLastUses(sweeps: Sweep[]): void {
    sweeps.forEach(({ statements, calls }, sweep) => {
      walk(statements, (statement) => {
        for (const operand of operandsOf(statement)) this.#lastSweepWithValue.set(operand, sweep);
      });
      for (const operand of this.#operandsOf(calls)) this.#lastSweepWithValue.set(operand, sweep + 1);
      for (const variable of touchedIn(statements, variableOf)) this.#lastSweepWithVariable[variable] = sweep;
    });
  }

  #operandsOf(calls: BatchedCall[]): Value[] {
    return calls.flatMap(({ value }) => this.textures.operandsOf(value).filter((operand) => operand !== undefined));
  }

  #writeSweep(work: Code, { statements, calls }: Sweep): void {
    const branches = statements.some((statement) =>
      nestedLists(statement)
        .flat()
        .some(({ kind }) => kind !== 'output'),
    );
    const prologue = new Prologue(this.frame, this.storage, branches);
    const code = new Code();
    const values = new Values(this, statements, code, prologue);
    // The kernel takes every operand as a row, even a constant one.
    const fills = new Set(this.#operandsOf(calls).filter((value) => this.isInvariant(value) && !this.rows.of(value)));
    if (fills.size > 0 || statements.some((statement) => statement.kind !== 'value' || !values.isDeferred(statement))) {
      this.#forEachVector(code, () => {
        for (const value of fills) this.#save(code, value, values);
        this.#writeVector(code, statements, values, prologue);
      });
    }
    for (const { value, guards } of calls) {
      code.nest('block', (skip) => {
        for (const { condition, expected } of guards) {
          prologue.pushCondition(code, condition);
          if (expected) code.scalar('eqz');
          code.branch('brIf', skip);
        }
        if (value === this.#packingCall) this.#returnPacked(code, value);
        this.textures.writeBatched(code, value, this.rows);
      });
    }
    work.append(prologue.code.bytes).append(code.bytes);
  }

  /** If the draw packs its colour and the sampler can, no sweep needs to follow the call. */
  #returnPacked(code: Code, call: Value): void {
    this.storage.pushDrawWord(code, DRAW_PACKS_COLOR);
    this.storage.pushTexture(code, call.immediate).loadWord(TEXTURE_CAN_PACK).scalar('mul');
    code.nest('if', () => {
      this.textures.writePacked(code, call, this.rows);
      code.int(0).scalar('return');
    });
  }

  #forEachVector(code: Code, write: () => void): void {
    const { cursors } = this.frame;
    const [first, ...others] = cursors;
    code.get(ROWS).set(first);
    code.nest('loop', (next) => {
      for (const [before, cursor] of others.entries()) {
        // The last vector may be done several times, as what lies after it might keep a loop running.
        code.get(cursors[before]).plus(VECTOR_BYTES).tee(cursor).get(cursors[before]);
        code.get(cursor).get(this.#end).scalar('ltU').scalar('select').set(cursor);
      }
      write();
      code
        .get(first)
        .plus(cursors.length * VECTOR_BYTES)
        .tee(first);
      code.get(this.#end).scalar('ltU').branch('brIf', next);
    });
  }

  #writeVector(code: Code, statements: Statement[], values: Values, prologue: Prologue): void {
    const { frame, kept } = this;
    const variableRows = this.#variableRows;
    const variables = touchedIn(statements, variableOf);
    const keptRow = this.#keptIsInRow ? fixedRow(ROW_KEPT) : undefined;
    const start = (locals: number[], row: Row | undefined, bits: number): void => {
      for (const copy of frame.distinct(locals))
        (row ? frame.loadRow(code, row, copy) : code.splat(bits)).set(locals[copy]);
    };
    start(this.active, undefined, -1);
    start(kept, keptRow, -1);
    code.int(0).set(this.iterations);

    code.nest('block', (done) => {
      const control = new ControlFlow(this, code, values, prologue, done);
      if (keptRow) control.branchIfNone(kept, done);
      for (const variable of variables) start(this.variables[variable], variableRows[variable], 0);
      for (const array of touchedIn(statements, (inner) => arrayOf(inner, frame.code)))
        this.storage.clearArray(code, array);
      control.list(statements);
      for (const variable of variables) {
        if (!(this.#lastSweepWithVariable[variable] > this.#sweep)) continue;
        variableRows[variable] ??= { offset: frame.allocate(ROW_BYTES) };
        frame.storeRow(code, variableRows[variable], (copy) => code.get(this.variables[variable][copy]));
      }
    });

    if (contains(statements, isDiscard)) {
      frame.storeRow(code, fixedRow(ROW_KEPT), (copy) => code.get(kept[copy]));
      this.#keptIsInRow = true;
    }
  }
}
