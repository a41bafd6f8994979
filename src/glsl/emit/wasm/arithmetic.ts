import { floatBits } from '../../ir/fold.js';
import type { Value } from '../../ir/types.js';
import { type Code, LANES } from './code.js';
import type { ScalarOp, VectorOp } from './opcodes.js';
import type { StackFrame } from './stack-frame.js';

/** Where an instruction is written, and how it gets at its operands. */
export interface Site {
  code: Code;
  frame: StackFrame;
  copy: number;
  /** Puts the value's vector on the stack. */
  push(value: Value): Code;
  isUniform(value: Value): boolean;
}

const SHIFTS = { shl: 'shl', ishr: 'shrS', ushr: 'shrU' } as const;
const DIVISIONS = { idiv: 'divS', irem: 'remS', udiv: 'divU', urem: 'remU' } as const;

/** Of a quad's lanes (top left, top right, bottom left, bottom right): those to subtract from, and those to subtract. */
const QUAD_DIFFERENCES = {
  dFdx: [
    [1, 1, 3, 3],
    [0, 0, 2, 2],
  ],
  dFdy: [
    [0, 1, 0, 1],
    [2, 3, 2, 3],
  ],
};

/** What a lane holds for a constant. True is all ones, as comparisons give it. */
export function laneBits(type: Value['type'], number: number): number {
  return type === 'float' ? floatBits(number) : type === 'bool' ? -number | 0 : number;
}

export function isZero({ op, immediate }: Value): boolean {
  return op === 'constant' && Object.is(immediate, 0);
}

/** Leaves the result of an arithmetic operation on the stack. Those that `expandMath` removes must be gone. */
export function writeArithmetic(site: Site, value: Value): void {
  const { code, push } = site;
  const { op, args } = value;
  switch (op) {
    case 'floatBits':
    case 'bitsToFloat':
      push(args[0]);
      return;
    case 'select':
      writeSelect(site, args);
      return;
    case 'shl':
    case 'ishr':
    case 'ushr':
      push(args[0]);
      if (site.isUniform(args[1])) pushLane(site, args[1], 0).vector(op);
      else replaceEachLane(site, args[0], SHIFTS[op], (lane) => pushLane(site, args[1], lane));
      return;
    case 'idiv':
    case 'irem':
    case 'udiv':
    case 'urem':
      writeDivision(site, DIVISIONS[op], args);
      return;
    case 'dFdx':
    case 'dFdy':
      for (const lanes of QUAD_DIFFERENCES[op]) push(args[0]).swizzle(lanes);
      code.vector('sub');
      return;
    default:
      for (const arg of args) push(arg);
      code.vector(op as VectorOp);
  }
}

export function pushLane({ code, push }: Site, value: Value, lane: number): Code {
  return value.op === 'constant' ? code.int(value.immediate) : push(value).extractLane(lane);
}

function writeSelect({ push }: Site, [condition, ifTrue, ifFalse]: Value[]): void {
  const binary = (op: VectorOp, a: Value, b: Value): void => {
    push(a);
    push(b).vector(op);
  };
  // pmin and pmax are defined as just these selections, and are quick on every CPU, which f32x4.min and max are not.
  const [lesser, greater] = condition.op === 'lt' ? condition.args : [];
  if (ifTrue === lesser && ifFalse === greater) binary('pmin', ifFalse, ifTrue);
  else if (ifTrue === greater && ifFalse === lesser) binary('pmax', ifFalse, ifTrue);
  else if (isZero(ifFalse)) binary('and', ifTrue, condition);
  else if (isZero(ifTrue)) binary('andNot', ifFalse, condition);
  else {
    push(ifTrue);
    binary('bitselect', ifFalse, condition);
  }
}

/** For what has no vector instruction. Overwrites the vector on the stack. */
function replaceEachLane(site: Site, left: Value, op: ScalarOp, pushRight: (lane: number) => void): void {
  for (const lane of LANES) {
    pushLane(site, left, lane);
    pushRight(lane);
    site.code.scalar(op).vector('replaceLane').unsigned(lane);
  }
}

function writeDivision(site: Site, op: ScalarOp, [dividend, divisor]: Value[]): void {
  const { code, frame, push } = site;
  if (divisor.op === 'constant' && divisor.immediate > 0) {
    push(dividend);
    replaceEachLane(site, dividend, op, () => code.int(divisor.immediate));
    return;
  }
  // Dividing by 0 traps, and so does -2^31 / -1. Those lanes divide by 1, which is right for the second.
  const safeDivisor = frame.vector();
  code.splat(1);
  push(divisor);
  push(divisor).splat(0).vector('ieq');
  if (op === 'divS') {
    push(divisor).splat(-1).vector('ieq');
    push(dividend)
      .splat(1 << 31)
      .vector('ieq')
      .vector('and')
      .vector('or');
  }
  code.vector('bitselect').tee(safeDivisor);
  replaceEachLane(site, dividend, op, (lane) => code.get(safeDivisor).extractLane(lane));
  push(divisor).splat(0).vector('ine').vector('and');
  frame.release([safeDivisor]);
}
