import { row, SHADER_RUNS, scratch } from './scratch';
import { addressOf } from './simd/slice';
import { Draw, Pass } from './state';

/** Runs a compiled shader on the rows. Once one has passed its loop budget, the rest of the pass runs none. */
export function runShader(pass: Pass, shader: u32, draw: Draw, vectors: i32): void {
  store<i32>(scratch(SHADER_RUNS), load<i32>(scratch(SHADER_RUNS)) + 1);
  if (pass.loopBudgetPassed) return;
  if (call_indirect<i32>(shader, draw.uniforms, addressOf(row(0)), vectors)) pass.loopBudgetPassed = 1;
}
