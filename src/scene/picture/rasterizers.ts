// The garbage collector does not count a rasterizer's shared memory, so those of a server's pictures would pile up by
// the gigabyte. So each waits a moment for the next picture.

import { createRasterizer, type Rasterizer, type RasterizerOptions } from '../../index.js';

export interface Loan {
  rasterizer: Rasterizer;
  /** All that was made in it must have been disposed. */
  giveBack(): void;
}

const IDLE_MS = 5000;

const idle = new Set<{ kind: string; rasterizer: Rasterizer; timer: ReturnType<typeof setTimeout> }>();

export async function borrowRasterizer(options: RasterizerOptions): Promise<Loan> {
  const kind = `${options.backend} ${options.samples} ${options.threads}`;
  const used = takeIdle(kind);
  used?.resize(options.width, options.height);
  const rasterizer = used ?? (await createRasterizer(options));
  return { rasterizer, giveBack: () => keepIdle(kind, rasterizer) };
}

/** The latest first, so that those which a burst of calls left over run out of time. */
function takeIdle(kind: string): Rasterizer | undefined {
  const entry = [...idle].findLast((each) => each.kind === kind);
  if (!entry) return undefined;
  idle.delete(entry);
  clearTimeout(entry.timer);
  return entry.rasterizer;
}

function keepIdle(kind: string, rasterizer: Rasterizer): void {
  const timer = setTimeout(() => {
    idle.delete(entry);
    rasterizer.dispose();
  }, IDLE_MS);
  // In Node, it must not keep the process alive.
  timer.unref?.();
  const entry = { kind, rasterizer, timer };
  idle.add(entry);
}
