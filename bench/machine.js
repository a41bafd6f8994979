import { spawnSync } from 'node:child_process';
import { availableParallelism, cpus } from 'node:os';

export function describeMachine() {
  // Node does not know the names of most Arm cores; lscpu does.
  const lscpu = spawnSync('lscpu', { encoding: 'utf8', env: { ...process.env, LC_ALL: 'C' } }).stdout;
  const cpu = lscpu?.match(/^\s*Model name:\s*(\w.*)$/m)?.[1] ?? cpus()[0]?.model ?? 'unknown CPU';
  return { cpu, arch: process.arch, cores: availableParallelism() };
}
