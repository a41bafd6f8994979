// Starts workers from text, which needs no file of its own and so survives bundlers and loading from another origin.

import type { WorkerHost } from '../core/threads.js';

export function workerHost(): WorkerHost {
  return typeof globalThis.process?.getBuiltinModule === 'function' ? nodeHost() : browserHost();
}

function nodeHost(): WorkerHost {
  return {
    get cores() {
      return process.getBuiltinModule('node:os').availableParallelism();
    },
    spawn(source, data, events) {
      const { Worker } = process.getBuiltinModule('node:worker_threads');
      const script = `const { workerData, parentPort } = process.getBuiltinModule('node:worker_threads');
        (${source})(workerData, () => parentPort.postMessage(0));`;
      // The program's own flags and NODE_OPTIONS would load its preloads and loaders into every worker.
      const worker = new Worker(script, { eval: true, execArgv: [], env: {}, workerData: data });
      worker.once('message', events.ready);
      worker.on('error', (error) => events.lost(String(error)));
      worker.on('exit', () => events.lost('it exited'));
      worker.unref();
      return () => void worker.terminate();
    },
  };
}

function browserHost(): WorkerHost {
  return {
    cores: globalThis.navigator?.hardwareConcurrency ?? 1,
    obstacle: globalThis.crossOriginIsolated ? undefined : 'the page is not cross-origin isolated',
    spawn(source, data, events) {
      const script = `onmessage = ({ data }) => { (${source})(data, () => postMessage(0)); close(); };`;
      const url = URL.createObjectURL(new Blob([script], { type: 'text/javascript' }));
      try {
        const worker = new Worker(url, { name: 'rastra' });
        worker.onmessage = events.ready;
        worker.onerror = (event) => {
          event.preventDefault();
          events.lost(event.message || 'its script was blocked; a Content Security Policy needs worker-src blob:');
        };
        worker.postMessage(data);
        return () => worker.terminate();
      } finally {
        URL.revokeObjectURL(url);
      }
    },
  };
}
