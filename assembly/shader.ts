import { hasStopped } from './clock';
import { row, Scratch } from './scratch';
import { addressOf } from './simd/slice';
import { Draw, Pass, Stop } from './state';
import { startShaderRun } from './texture/scratch';

/** Runs a compiled shader on the rows. Once the pass has been given up, it runs none. */
export function runShader(pass: Pass, shader: u32, draw: Draw, vectors: i32): void {
  Scratch.heartbeat[0] = Scratch.heartbeat[0] + 1;
  if (hasStopped(pass, draw.program.loops !== 0)) return;
  startShaderRun();
  const stop = call_indirect<Stop>(shader, draw.uniforms, addressOf(row(0)), vectors);
  if (stop) pass.stop = stop;
}
