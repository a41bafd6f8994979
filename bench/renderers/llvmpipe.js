// Renders a workload natively on Mesa's llvmpipe. Needs a C compiler, the EGL and GLES headers and Mesa's drivers.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { WARM_UP_FRAMES } from '../timing.js';
import { execute, glResult, pinning, withScratch } from './harness.js';
import { pack } from './pack.js';

const SOURCE = fileURLToPath(new URL('llvmpipe.c', import.meta.url));
const PACKAGES = 'gcc libegl-dev libgles-dev libegl-mesa0 libgl1-mesa-dri';

/** Why llvmpipe cannot be used, or undefined if it can. */
export async function whyNoLlvmpipe() {
  try {
    await runLlvmpipe({ width: 1, height: 1, samples: 1, clearColor: [0, 0, 0, 1], draws: [] }, { frames: 1 });
    return undefined;
  } catch (error) {
    const cause = error.message.split('\n')[0];
    return `llvmpipe cannot be run (${cause}); on Debian, install ${PACKAGES}`;
  }
}

/** `settings` are environment variables for Mesa. */
export function runLlvmpipe(workload, { threads = 'all', frames, settings }) {
  return withScratch(async (scratch) => {
    const [replayer, input, output] = ['replayer', 'workload', 'pixels'].map((name) => join(scratch, name));
    await execute([process.env.CC ?? 'cc', '-O2', SOURCE, '-o', replayer, '-lEGL', '-lGLESv2']);
    writeFileSync(input, pack(workload));
    const env = {
      // On one core, one worker thread ties with or beats none (0) and two.
      ...(threads === 1 && { LP_NUM_THREADS: '1' }),
      // Keep glibc from returning the bins' memory to the kernel after every frame.
      MALLOC_TRIM_THRESHOLD_: String(2 ** 30),
      MALLOC_TOP_PAD_: String(2 ** 26),
      ...process.env,
      EGL_PLATFORM: 'surfaceless',
      LIBGL_ALWAYS_SOFTWARE: '1',
      GALLIUM_DRIVER: 'llvmpipe',
      MESA_SHADER_CACHE_DISABLE: 'true',
      ...settings,
    };
    const command = [...pinning(threads), replayer, input, String(WARM_UP_FRAMES + frames), output];
    const report = JSON.parse(await execute(command, { env }));
    if (!report.renderer.includes('llvmpipe')) throw new Error(`expected llvmpipe, got ${report.renderer}`);
    return glResult(workload, { ...report, pixels: readFileSync(output) });
  });
}

/** The picture to judge others by. llvmpipe's default texture filter, which is faster, rounds down and darkens mipmaps. */
export async function referenceImage(workload) {
  const { image } = await runLlvmpipe(workload, { frames: 0, settings: { GALLIVM_PERF: 'no_aos_sampling' } });
  return image;
}
