// A thumbnail server on the loopback address. It tells its parent its port, and then its figures when it is asked.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { createRenderPool } from 'rastra/scene';

const FORMATS = ['png', 'jpeg', 'webp'];
/** These fall in a worker's start, and in reading, decoding and drawing. */
const ABORT_AFTER_MS = [5, 20, 50, 100, 200, 400, 800, 1600];
const TOO_LONG = { width: 4096, supersample: 2, shadows: true };

const pool = createRenderPool();
let served = 0;
const server = createServer(async (request, response) => {
  const format = FORMATS[served++ % FORMATS.length];
  const upload = Buffer.alloc(Number(request.headers['content-length']));
  let filled = 0;
  for await (const chunk of request) {
    filled += chunk.copy(upload, filled);
    await setImmediate(); // or a burst of uploads is all read in one turn of the event loop
  }
  const { bytes } = await pool.renderModel(upload, { width: 256, format });
  response.writeHead(200, { 'content-type': `image/${format}` }).end(bytes);
});
await once(server.listen(0, '127.0.0.1'), 'listening');

const delay = monitorEventLoopDelay({ resolution: 1 });
const memory = [];
delay.enable();
const sampler = setInterval(() => memory.push(process.memoryUsage.rss()), 100);
process.send({ port: server.address().port });
const [{ paths }] = await once(process, 'message');
delay.disable();
clearInterval(sampler);

const abortMs = [];
for (const path of paths) {
  for (const ms of ABORT_AFTER_MS) {
    const controller = new AbortController();
    const job = pool.renderModel(path, { ...TOO_LONG, signal: controller.signal }).catch((error) => error);
    await setTimeout(ms);
    const start = performance.now();
    controller.abort();
    if ((await job) !== controller.signal.reason || pool.running > 0) throw new Error('a job was not aborted');
    abortMs.push(performance.now() - start);
  }
}
process.send({ delayMs: { p99: delay.percentile(99) / 1e6, greatest: delay.max / 1e6 }, memory, abortMs });
server.close().closeAllConnections();
await pool.dispose();
process.disconnect();
