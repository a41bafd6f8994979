import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

const entry = (name) => new URL(`../../dist/${name}.js`, import.meta.url);

/**
 * Runs a module in a Node of its own, and gives what it prints. It sees the built package as `rastra` and `scene`, and
 * `megabytes()` and `peakMegabytes()` of its resident memory.
 */
export async function runInNode(body, flags = []) {
  const script = `import * as rastra from '${entry('index')}';
    import * as scene from '${entry('scene-node')}';
    const megabytes = () => process.memoryUsage.rss() / 2 ** 20;
    const peakMegabytes = () => process.resourceUsage().maxRSS / 2 ** 10;
    ${body}`;
  const args = [...flags, '--input-type=module', '-e', script];
  return (await promisify(execFile)(process.execPath, args, { timeout: 150_000 })).stdout.trim();
}
