import { ShaderError } from '../../../core/errors.js';
import type { ProgramInterface } from '../../../core/program.js';
import type { CompiledProgram } from '../../ir/program.js';
import type { StageCode } from '../../ir/types.js';
import { contains, costOfList, isTextureCall, valuesOf, walk } from '../../passes/walk.js';
import { type FunctionPlan, ShaderFunction } from './function.js';
import { findInvariants } from './invariants.js';
import { lowerFragment } from './lower.js';
import { type ExportedFunction, encodeModule, type ImportedFunction } from './module.js';
import { planSingleSweep, planSweeps } from './plan.js';
import { PARAMETERS, tooLarge } from './stack-frame.js';
import { importsFor } from './textures.js';

// An engine's optimiser takes more than linear time, and at several times these sizes it takes minutes and gigabytes.
// They are some ten times what a large material needs.
const MAX_FUNCTION_BYTES = 1_500_000;
const MAX_COST = 150_000;
const MAX_LOOPS = 2000;
/** Several vectors at once pay most in loops. The copies of a longer shader would crowd the instruction cache. */
const MAX_COPIED_COST = { withLoops: 8000, without: 1000 };

/** The program as a WebAssembly module that keeps to `core/shader-abi.ts`. Throws a `ShaderError` if it is too large. */
export function emitWasm(program: CompiledProgram): Uint8Array {
  refuseHuge(program.vertex);
  refuseHuge(program.fragment);
  const stages = [program.vertex, lowerFragment(program.fragment)];
  const imports = importsFor(stages.flatMap(({ body }) => valuesOf(body).filter(isTextureCall)));
  return encodeModule(
    imports,
    stages.map((code) => emitStage(code, program.interface, imports)),
  );
}

function refuseHuge(code: StageCode): void {
  let loops = 0;
  walk(code.body, ({ kind }) => {
    if (kind === 'loop') loops++;
  });
  if (loops > MAX_LOOPS) throw tooLarge(code, `it has ${loops} loops once inlined, past the limit of ${MAX_LOOPS}`);
  if (costOfList(code.body) > MAX_COST)
    throw tooLarge(code, `it takes more than the limit of ${MAX_COST} instructions`);
}

function copiesFor({ stage, body, arrays }: StageCode): FunctionPlan['copies'] {
  const loops = contains(body, ({ kind }) => kind === 'loop');
  const fitting = MAX_COPIED_COST[loops ? 'withLoops' : 'without'] / costOfList(body);
  // A short shader has little else to do while a square root is on its way, unless it has lookups.
  const values = stage === 'fragment' ? valuesOf(body) : [];
  const waitsForRoots = values.some(({ op }) => op === 'sqrt') && !values.some(isTextureCall);
  // Each copy needs its own arrays, for which there is little room.
  if (fitting >= 4 && (loops || waitsForRoots) && arrays.every(({ constants }) => constants)) return 4;
  return fitting >= 2 ? 2 : 1;
}

function emitStage(code: StageCode, program: ProgramInterface, imports: ImportedFunction[]): ExportedFunction {
  const isInvariant = findInvariants(code);
  function emit(sweeps: FunctionPlan['sweeps'], copies: FunctionPlan['copies']): ExportedFunction {
    const { body, frame } = new ShaderFunction({ code, sweeps, copies, isInvariant }, program, imports);
    if (body.bytes.length > MAX_FUNCTION_BYTES) {
      throw tooLarge(code, `it compiles to more than the limit of ${MAX_FUNCTION_BYTES} bytes`);
    }
    return { name: code.stage, parameters: PARAMETERS, locals: frame.locals, body };
  }

  const sweeps = planSweeps(code, isInvariant);
  const copies = copiesFor(code);
  try {
    return emit(sweeps, copies);
  } catch (error) {
    // The slower form needs less room.
    if (error instanceof ShaderError && (copies > 1 || sweeps.length > 1)) return emit(planSingleSweep(code), 1);
    throw error;
  }
}
