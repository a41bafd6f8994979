// The sampler's own part of a thread's working memory.

export const SAMPLER_SCRATCH_BYTES = 65536;

let base: usize = 0;

export function attachSampler(address: usize): void {
  base = address;
}

/** Call it before each run of a shader: its operands' rows then hold other values. */
export function startShaderRun(): void {}
