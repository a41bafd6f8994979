import { ShaderError } from '../../../core/errors.js';
import type { ProgramInterface } from '../../../core/program.js';
import type { CompiledProgram } from '../../ir/program.js';
import type { StageCode } from '../../ir/types.js';
import { contains, costOfList, isTextureCall, valuesOf } from '../../passes/walk.js';
import { PARAMETERS, tooLarge } from './frame.js';
import { type FunctionPlan, ShaderFunction } from './function.js';
import { findInvariants } from './invariants.js';
import { lowerFragment } from './lower.js';
import { type ExportedFunction, encodeModule, type ImportedFunction } from './module.js';
import { planSingleSweep, planSweeps } from './plan.js';
import { importsFor } from './textures.js';

/** Engines refuse a function of more than about 7 MB. */
const MAX_FUNCTION_BYTES = 4_000_000;
/** Two vectors at once pay most in loops. Two copies of a longer shader would crowd the instruction cache. */
const MAX_DOUBLED_COST = { withLoops: 4000, without: 500 };

/** The program as a WebAssembly module that keeps to `core/shader-abi.ts`. Throws a `ShaderError` if it is too large. */
export function emitWasm(program: CompiledProgram): Uint8Array {
  const stages = [program.vertex, lowerFragment(program.fragment)];
  const imports = importsFor(stages.flatMap(({ body }) => valuesOf(body).filter(isTextureCall)));
  return encodeModule(
    imports,
    stages.map((code) => emitStage(code, program.interface, imports)),
  );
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
  const loops = contains(code.body, ({ kind }) => kind === 'loop');
  const doubled = costOfList(code.body) <= MAX_DOUBLED_COST[loops ? 'withLoops' : 'without'];
  try {
    return emit(sweeps, doubled ? 2 : 1);
  } catch (error) {
    // The slower form needs less room.
    if (error instanceof ShaderError && (doubled || sweeps.length > 1)) return emit(planSingleSweep(code), 1);
    throw error;
  }
}
