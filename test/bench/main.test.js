// Runs the benchmark for its report, never for its timings. It needs the built package.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { whyNoChromium } from '../../bench/chromium.js';
import { whyNoLlvmpipe } from '../../bench/renderers/llvmpipe.js';
import { geometricMean, median, psnr } from '../../bench/statistics.js';
import { describeUnless } from '../support/skip.js';

const MAIN = fileURLToPath(new URL('../../bench/main.js', import.meta.url));

function bench(args, env) {
  return spawnSync(process.execPath, [MAIN, ...args], { encoding: 'utf8', env: { ...process.env, ...env } });
}

describe('the benchmark', () => {
  it('leaves out peers that are not installed, and says why', () => {
    const { status, stdout } = bench(['fill', '--frames', '1'], { CC: 'no-such-cc', CHROMIUM: 'no-such-chromium' });
    expect(status).toBe(0);
    expect(stdout).toMatch(/llvmpipe.* is left out: .*no-such-cc/);
    expect(stdout).toMatch(/SwiftShader is left out: .*no-such-chromium/);
    expect(stdout).toMatch(/^\| workload +\| +WASM \| TypeScript \|$/m);
    expect(stdout).toMatch(/^\| fill +\| +[\d.]+ \| +[\d.]+ \|$/m);
  });

  it('times the compiling of both shader pairs', () => {
    const { stdout, stderr } = bench(['compile', '--renderers', 'wasm', '--frames', '1']);
    expect(stderr).toBe('');
    expect(stdout.match(/^\| (small|three\.js) (first|warm) +\| +[\d.]+ \|$/gm)).toHaveLength(4);
  });

  it.each([[['nothing']], [['--frames', '0']], [['--renderers', 'gpu']], [['--threads', '3']]])(
    'refuses %j',
    (args) => {
      const { status, stderr } = bench(args);
      expect(status).not.toBe(0);
      expect(stderr).toContain(`'${args.at(-1)}' is invalid`);
    },
  );

  it('computes its statistics by their definitions', () => {
    expect([median([9, 10, 1]), median([10, 1, 2, 9])]).toEqual([9, 5.5]);
    expect(geometricMean([2, 8])).toBeCloseTo(4);
    const pixel = (...data) => ({ width: 1, height: 1, data });
    expect(psnr(pixel(0, 0, 0, 0), pixel(1, 1, 1, 255))).toBeCloseTo(48.13);
  });
});

describeUnless(whyNoChromium() ?? (await whyNoLlvmpipe()), 'the benchmark with its peers', () => {
  it('has every renderer draw the same picture, and takes the ratio to the faster peer', () => {
    const { stdout, stderr } = bench(['fill', '--frames', '1', '--json']);
    expect(stderr).toBe('');
    const { ms, ratio, psnr: decibels } = JSON.parse(stdout).runs[0].workloads.fill;
    expect(ratio).toBe(Math.min(ms.llvmpipe, ms.swiftshader) / ms.wasm);
    for (const name of ['wasm', 'chromium', 'js', 'llvmpipe', 'swiftshader'])
      expect(Number(decibels[name])).toBeGreaterThan(40);
  });
});
