// The garbage collector does not count a rasterizer's shared memory, so those of a server's pictures would pile up by
// the gigabyte. Each is used again for as long as the collector leaves it.

import { createRasterizer, type Rasterizer, type RasterizerOptions } from '../../index.js';

export interface Loan {
  rasterizer: Rasterizer;
  /** All that was made in it must have been disposed. */
  giveBack(): void;
}

const idle = new Set<{ kind: string; held: WeakRef<Rasterizer> }>();

export async function borrowRasterizer(options: RasterizerOptions): Promise<Loan> {
  const kind = `${options.backend} ${options.samples} ${options.threads}`;
  const used = takeIdle(kind);
  used?.resize(options.width, options.height);
  const rasterizer = used ?? (await createRasterizer(options));
  return { rasterizer, giveBack: () => idle.add({ kind, held: new WeakRef(rasterizer) }) };
}

function takeIdle(kind: string): Rasterizer | undefined {
  for (const entry of idle) {
    const rasterizer = entry.held.deref();
    if (rasterizer && entry.kind !== kind) continue;
    idle.delete(entry);
    if (rasterizer) return rasterizer;
  }
  return undefined;
}
