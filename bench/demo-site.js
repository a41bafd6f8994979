import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, preview } from 'vite';

export const DEMO_ROOT = fileURLToPath(new URL('../demo', import.meta.url));

/** Builds the demo and serves it from a sub-path twice: at `isolatedUrl` with cross-origin isolation, at `plainUrl` without. */
export async function serveBuiltDemo() {
  const outDir = mkdtempSync(join(tmpdir(), 'rastra-demo-'));
  const shared = { logLevel: 'error', root: DEMO_ROOT, build: { outDir } };
  await build(shared);
  const serving = { ...shared, base: '/some/sub-path/', preview: { host: '127.0.0.1', port: 0 } };
  // The headers come from the demo's configuration.
  const servers = [await preview(serving), await preview({ ...serving, configFile: false })];
  const [isolatedUrl, plainUrl] = servers.map((server) => server.resolvedUrls.local[0]);
  async function close() {
    await Promise.all(servers.map((server) => server.close()));
    rmSync(outDir, { recursive: true });
  }
  return { isolatedUrl, plainUrl, close };
}
