// Statements, and the inlining of functions.

import type { Statement, UserFunction } from '../check/tree.js';
import { isConstant } from '../ir/builder.js';
import type { Value } from '../ir/types.js';
import type { LoweringContext } from './context.js';
import { lowerExpression } from './expression.js';
import type { Cell, Target } from './flow.js';
import { survey } from './survey.js';
import { trace } from './trace.js';

type Of<Kind> = Extract<Statement, { kind: Kind }>;

/** Where each kind of jump leads from the code being lowered. */
interface Jumps {
  return: Target;
  break?: Target;
  continue?: Target;
  result: Cell[];
}

/** A loop is unrolled if its trips are known and few, and its instructions stay few too. */
const MAX_UNROLLED_TRIPS = 16;
const MAX_UNROLLED_INSTRUCTIONS = 1000;
/** Past this depth, the code after an early return is no longer nested in an `else`. */
const MAX_ELSE_DEPTH = 64;

/** Runs a function whose parameters are declared, and gives its result. */
export function inline(
  context: LoweringContext,
  { returnType, body = [] }: Pick<UserFunction, 'returnType' | 'body'>,
): Value[] {
  const { flow } = context;
  const result = context.zeros(returnType).map((zero) => flow.cell(zero));
  flow.block((end) => lowerStatements(context, body, { return: end, result }, end));
  return result.map((cell) => cell.value);
}

function endsInJump(statements: Statement[], kinds: string[]): boolean {
  const last = statements.at(-1);
  return last?.kind === 'block' ? endsInJump(last.body, kinds) : kinds.includes(last?.kind ?? '');
}

/** Running off the end of the statements leads to `next`, if it is given, so a jump there from the end needs no code. */
function lowerStatements(context: LoweringContext, statements: Statement[], jumps: Jumps, next?: Target): void {
  for (const [i, statement] of statements.entries()) {
    if (!context.flow.reachable) return;
    if (next && statement.kind === 'if' && context.depth < MAX_ELSE_DEPTH) {
      // `if (c) return a; rest` is `if (c) return a; else rest`, which has no jump and may become a select.
      const toNext = (['return', 'break', 'continue'] as const).filter((kind) => jumps[kind] === next);
      if (endsInJump(statement.whenTrue, toNext)) {
        const whenFalse = [...statement.whenFalse, ...statements.slice(i + 1)];
        lowerStatement(context, { ...statement, whenFalse }, jumps, next);
        return;
      }
    }
    lowerStatement(context, statement, jumps, i === statements.length - 1 ? next : undefined);
  }
}

function lowerStatement(context: LoweringContext, node: Statement, jumps: Jumps, next?: Target): void {
  const { flow } = context;
  context.enter(node.position);
  switch (node.kind) {
    case 'expression':
      lowerExpression(context, node.expression);
      break;
    case 'declare': {
      const values = node.initializer && lowerExpression(context, node.initializer);
      context.declare(node.variable, values);
      if (values) trace(context, node.position, node.variable, values);
      break;
    }
    case 'block':
      lowerStatements(context, node.body, jumps, next);
      break;
    case 'if':
      flow.branch(
        lowerExpression(context, node.condition)[0],
        () => lowerStatements(context, node.whenTrue, jumps, next),
        () => lowerStatements(context, node.whenFalse, jumps, next),
      );
      break;
    case 'loop':
      lowerStatements(context, node.init, jumps);
      if (context.keptLoops.has(node) || !unroll(context, node, jumps)) lowerLoop(context, node, jumps);
      break;
    case 'switch':
      lowerSwitch(context, node, jumps);
      break;
    case 'discard':
      context.build.append({ kind: 'discard' });
      break;
    default:
      if (node.kind === 'return' && node.value) {
        const values = lowerExpression(context, node.value);
        trace(context, node.position, { name: 'return', type: node.value.type }, values);
        for (const [i, value] of values.entries()) flow.assign(jumps.result[i], value);
      }
      if (jumps[node.kind] !== next) flow.jump(jumps[node.kind] as Target);
  }
  context.leave();
}

function loopCondition(context: LoweringContext, { condition }: Of<'loop'>): Value {
  return condition ? lowerExpression(context, condition)[0] : context.build.bool(true);
}

function lowerTrip(context: LoweringContext, { body, step }: Of<'loop'>, jumps: Jumps, loopEnd: Target): void {
  const { flow } = context;
  flow.block((end) => lowerStatements(context, body, { ...jumps, break: loopEnd, continue: end }, end));
  if (step && flow.reachable) lowerExpression(context, step);
}

/**
 * Lowers trip after trip for as long as the condition folds, and takes it all back if the loop does not end that way.
 * Unrolled, indices are constants, and what depends only on uniforms can be hoisted.
 */
function unroll(context: LoweringContext, loop: Of<'loop'>, jumps: Jumps): boolean {
  const { flow, build } = context;
  const start = flow.mark();
  const instructionLimit = build.valueCount + MAX_UNROLLED_INSTRUCTIONS;
  let ended = false;
  flow.block((end) => {
    for (let trips = 0; flow.reachable; trips++) {
      const condition = loop.testFirst || trips > 0 ? loopCondition(context, loop) : build.bool(true);
      if (!isConstant(condition)) return;
      if (!condition.immediate) break;
      if (trips === MAX_UNROLLED_TRIPS || end.arrivals > 0 || build.valueCount > instructionLimit) return;
      lowerTrip(context, loop, jumps, end);
    }
    ended = true;
  });
  if (!ended) {
    flow.rewind(start);
    context.keptLoops.add(loop);
  }
  return ended;
}

function lowerLoop(context: LoweringContext, loop: Of<'loop'>, jumps: Jumps): void {
  const { flow } = context;
  const { assigned, declared, nodes } = survey([loop.condition, loop.step, ...loop.body]);
  context.spend(nodes);
  const outer = [...assigned].filter((variable) => !declared.has(variable));
  const cells = outer.flatMap((variable) => context.variables.get(variable)?.cells ?? []);
  flow.loop(loop.position.line, cells, (end) => {
    const test = (): void =>
      flow.branch(
        loopCondition(context, loop),
        () => {},
        () => flow.jump(end),
      );
    if (loop.testFirst) test();
    if (flow.reachable) lowerTrip(context, loop, jumps, end);
    if (flow.reachable && !loop.testFirst) test();
  });
}

/** One `if` after another. Their conditions exclude each other unless a clause runs on, so a last `break` needs no jump. */
function lowerSwitch(context: LoweringContext, { selector, clauses }: Of<'switch'>, jumps: Jumps): void {
  const { flow, m, build } = context;
  const [chosen] = lowerExpression(context, selector);
  const matchesAny = (labels: number[]): Value =>
    m.reduce('or', [build.bool(false), ...labels.map((label) => m.intOp('ieq', chosen, label))]);
  const bodies = clauses.flatMap((clause) => clause.body);
  flow.block((end) => {
    // A variable declared in one clause is in scope in the later ones, whichever is entered first.
    for (const statement of bodies) if (statement.kind === 'declare') context.declare(statement.variable);
    let runsOn = build.bool(false);
    for (const { values, isDefault, body } of clauses) {
      if (!flow.reachable) return;
      const labels = isDefault ? clauses.flatMap((other) => (other.isDefault ? [] : other.values)) : values;
      const entered = m.op('or', runsOn, isDefault ? m.op('not', matchesAny(labels)) : matchesAny(labels));
      const stops = endsInJump(body, ['break', 'continue', 'return']);
      flow.branch(
        entered,
        () => lowerStatements(context, body.map(asAssignment), { ...jumps, break: end }, stops ? end : undefined),
        () => {},
      );
      runsOn = stops ? build.bool(false) : entered;
    }
  });
}

/** Turns the declaration of a variable that exists already into the assignment of its initialiser. */
function asAssignment(statement: Statement): Statement {
  if (statement.kind !== 'declare') return statement;
  const { variable, initializer: value, position } = statement;
  if (!value) return { kind: 'block', body: [], position };
  const common = { type: variable.type, constant: false, position };
  const target = { kind: 'variable', variable, ...common } as const;
  return { kind: 'expression', expression: { kind: 'assign', target, value, ...common }, position };
}
