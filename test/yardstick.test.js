import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { prepareFrame } from '../bench/frame.js';
import { referenceImage, whyNoLlvmpipe } from '../bench/renderers/llvmpipe.js';
import { psnr } from '../bench/statistics.js';
import { workloads } from '../bench/workloads/index.js';
import { createRasterizer } from '../src/index.js';
import { describeUnless } from './support/skip.js';

// Not the benchmark's seed, so that nothing tuned on the benchmark's pictures passes by that alone.
const seed = Number(process.env.RASTRA_SEED ?? 7);
const LEAST_PSNR = 45;

describeUnless(await whyNoLlvmpipe(), `the benchmark's workloads at seed ${seed}`, () => {
  describe.each(Object.keys(workloads))('%s', (name) => {
    let workload;
    let reference;
    beforeAll(async () => {
      workload = workloads[name]({ seed });
      reference = await referenceImage(workload);
    });

    it.each(['wasm', 'js'])(`is within ${LEAST_PSNR} dB of llvmpipe on %s`, async (backend) => {
      const { width, height, samples, stencil } = workload;
      const rasterizer = await createRasterizer({ width, height, samples, stencil, backend });
      onTestFinished(() => rasterizer.dispose());
      const drawFrame = prepareFrame(rasterizer, workload);
      expect(psnr(drawFrame(), reference)).toBeGreaterThanOrEqual(LEAST_PSNR);
    });
  });
});
