// Store-to-load forwarding, and the changes to control flow that knowing the variables' values allows: constant
// branches go, small branches become `select`, and short counted loops are unrolled.

import type { StageCode, Statement, Value } from '../ir/types.js';
import { Rewriter } from './rewrite.js';
import { tripCount } from './trip-count.js';
import {
  type Branch,
  contains,
  costOf,
  costOfList,
  endsInExit,
  isTextureCall,
  type Labelled,
  type Loop,
  storedVariables,
  walk,
} from './walk.js';

// All in the units of `costOf`.
const MAX_SELECT_COST = 14;
const MAX_UNROLLED_COST = 256;
/** For loops that sample or index, since unrolling makes their indices constants and lets samples be batched. */
const MAX_UNROLLED_LOOKUP_COST = 4096;
const MAX_UNROLLED_TRIPS = 33;

/** How much more code unrolling may make, over all rounds of a stage. */
export interface GrowthBudget {
  cost: number;
}

export function forwardStores(code: StageCode, budget: GrowthBudget): StageCode {
  return new Forwarder(code, budget).run();
}

class Forwarder extends Rewriter {
  readonly #budget: GrowthBudget;
  /** What each variable holds here, where a value in scope has it. */
  readonly #known: (Value | undefined)[];
  /** Earlier entries of `known`, to go back to when a scope ends. */
  readonly #history: { variable: number; value: Value | undefined }[] = [];
  /** While both sides of a branch are being computed for a `select`, stores change only `known`. */
  #speculating = false;
  readonly #exitedLabels = new Set<number>();
  /** Unrolling repeats labels, so every block and loop gets a new one. */
  readonly #labels = new Map<number, number>();
  #labelCount = 0;
  /** The `line` of the enclosing loop, or 0. */
  #loopLine = 0;
  /** For arrays whose indices are all constants: the variable that stands for each element. */
  readonly #elements: (Map<number, number> | undefined)[];

  constructor(code: StageCode, budget: GrowthBudget) {
    super(code);
    this.#budget = budget;
    this.#known = code.variables.map((type) => this.build.constant(type, 0));
    this.#elements = code.arrays.map(({ constants }) => (constants ? undefined : new Map()));
    const note = (array: number, index: Value): void => {
      if (index.op === 'constant') this.#elements[array]?.set(index.immediate, -1);
      else this.#elements[array] = undefined;
    };
    walk(code.body, (statement) => {
      if (statement.kind === 'exit') this.#exitedLabels.add(statement.label);
      else if (statement.kind === 'storeAt') note(statement.array, statement.index);
      else if (statement.kind === 'value' && statement.op === 'loadAt') note(statement.immediate, statement.args[0]);
    });
    this.#elements.forEach((elements, array) => {
      for (const index of elements?.keys() ?? []) elements?.set(index, this.build.variable(code.arrays[array].type));
    });
  }

  protected override value(old: Value, args: Value[]): Value {
    if (old.op === 'load') return this.#read(old.immediate);
    const element = old.op === 'loadAt' ? this.#elements[old.immediate]?.get(args[0].immediate) : undefined;
    return element === undefined ? super.value(old, args) : this.build.load(element);
  }

  protected override statement(old: Exclude<Statement, Value>): void {
    const element = old.kind === 'storeAt' ? this.#elements[old.array]?.get(old.index.immediate) : undefined;
    if (old.kind === 'storeAt' && element !== undefined) this.build.store(element, this.copyOf(old.value));
    else if (old.kind === 'store') this.#write(old.variable, this.copyOf(old.value));
    else if (old.kind === 'exit') this.build.append({ kind: 'exit', label: this.#labels.get(old.label) as number });
    else if (old.kind === 'if') this.#branch(old);
    else if (old.kind === 'loop') this.#loop(old);
    else if (old.kind !== 'block') super.statement(old);
    else if (this.#exitedLabels.has(old.label)) this.#block(old, 1);
    else this.list(old.body);
  }

  #read(variable: number): Value {
    return this.#known[variable] ?? this.#remember(variable, this.build.load(variable));
  }

  #write(variable: number, value: Value): void {
    if (this.#known[variable] === value) return;
    this.#remember(variable, value);
    if (!this.#speculating) this.build.store(variable, value);
  }

  #remember<Known extends Value | undefined>(variable: number, value: Known): Known {
    this.#history.push({ variable, value: this.#known[variable] });
    this.#known[variable] = value;
    return value;
  }

  /** Runs `write`, then undoes what it learnt. Gives what `watched` held before the undoing. */
  #attempt(write: () => void, watched: number[] = []): (Value | undefined)[] {
    const start = this.#history.length;
    write();
    const held = watched.map((variable) => this.#known[variable]);
    for (const { variable, value } of this.#history.splice(start).reverse()) this.#known[variable] = value;
    return held;
  }

  #nested(write: () => void, watched?: number[]) {
    let held: (Value | undefined)[] = [];
    const body = this.build.nested(() => {
      held = this.#attempt(write, watched);
    });
    return { body, held };
  }

  #branch(old: Branch): void {
    const condition = this.copyOf(old.condition);
    if (condition.op === 'constant') {
      this.list(condition.immediate ? old.whenTrue : old.whenFalse);
    } else if (endsInExit(old.whenTrue)) {
      this.#leaveIf(condition, old.whenTrue, old.whenFalse);
    } else if (endsInExit(old.whenFalse)) {
      this.#leaveIf(this.build.op('not', condition), old.whenFalse, old.whenTrue);
    } else if (costOf(old) <= MAX_SELECT_COST && !contains([old], hasEffect)) {
      this.#select(condition, old);
    } else {
      const stored = [...storedVariables(old)];
      const whenTrue = this.#nested(() => this.list(old.whenTrue), stored);
      const whenFalse = this.#nested(() => this.list(old.whenFalse), stored);
      this.build.append({ kind: 'if', condition, whenTrue: whenTrue.body, whenFalse: whenFalse.body });
      stored.forEach((variable, i) => {
        this.#remember(variable, whenTrue.held[i] === whenFalse.held[i] ? whenTrue.held[i] : undefined);
      });
    }
  }

  /** The side that stays needs no scope of its own, so what it stores is still known afterwards. */
  #leaveIf(condition: Value, leaving: Statement[], staying: Statement[]): void {
    this.build.append({ kind: 'if', condition, whenTrue: this.#nested(() => this.list(leaving)).body, whenFalse: [] });
    this.list(staying);
  }

  #select(condition: Value, old: Branch): void {
    const stored = [...storedVariables(old)];
    const wasSpeculating = this.#speculating;
    for (const variable of stored) this.#read(variable);
    this.#speculating = true;
    const ifTrue = this.#attempt(() => this.list(old.whenTrue), stored) as Value[];
    const ifFalse = this.#attempt(() => this.list(old.whenFalse), stored) as Value[];
    this.#speculating = wasSpeculating;
    stored.forEach((variable, i) => {
      this.#write(variable, this.build.op('select', condition, ifTrue[i], ifFalse[i]));
    });
  }

  #loop(old: Loop): void {
    const trips = tripCount(old, (variable) => {
      const value = this.#known[variable];
      return value?.op === 'constant' ? value.immediate : undefined;
    });
    const growth = (trips - 1) * costOfList(old.body);
    const allowed = contains(old.body, isLookup) ? MAX_UNROLLED_LOOKUP_COST : MAX_UNROLLED_COST;
    // Loads and stores cost nothing to run, but they do take time to compile.
    const charge = growth + (trips - 1) * old.body.length;
    if (trips <= MAX_UNROLLED_TRIPS && growth <= allowed && charge <= this.#budget.cost) {
      this.#budget.cost -= charge;
      this.#block(old, trips);
      return;
    }
    const label = this.#relabel(old);
    this.#forgetStores(old);
    const short = old.short || Number.isFinite(trips);
    const outerLine = this.#loopLine;
    // A short loop can spend the budget only because the loop around it repeats it.
    const line = (short && outerLine) || old.line;
    this.#loopLine = line;
    const { body } = this.#nested(() => this.list(old.body));
    this.#loopLine = outerLine;
    this.build.append({ kind: 'loop', label, line, body, short });
  }

  #block(old: Labelled, repeats: number): void {
    const label = this.#relabel(old);
    const { body } = this.#nested(() => {
      for (let i = 0; i < repeats && !endsInExit(this.build.statements); i++) this.list(old.body);
    });
    this.build.append({ kind: 'block', label, body });
    this.#forgetStores(old);
  }

  #relabel(old: Labelled): number {
    this.#labels.set(old.label, this.#labelCount);
    return this.#labelCount++;
  }

  #forgetStores(old: Statement): void {
    for (const variable of storedVariables(old)) this.#remember(variable, undefined);
  }
}

/** Whether it does anything but compute values and store variables. */
function hasEffect({ kind }: Statement): boolean {
  return kind !== 'value' && kind !== 'store' && kind !== 'if';
}

function isLookup(statement: Statement): boolean {
  if (statement.kind !== 'value') return statement.kind === 'storeAt';
  return (
    statement.op === 'loadAt' ||
    statement.op === 'uniformAt' ||
    statement.op === 'blockWordAt' ||
    isTextureCall(statement)
  );
}
