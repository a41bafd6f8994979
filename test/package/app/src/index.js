import { drawEverything } from './draw.js';

globalThis.drawInPage = (models) => drawEverything(models, document.createElement('canvas'));

globalThis.drawInWorker = (models) =>
  new Promise((resolve, reject) => {
    const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
    const canvas = document.createElement('canvas').transferControlToOffscreen();
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => reject(new Error(`the worker failed: ${message}`));
    worker.postMessage({ models, canvas }, [canvas]);
  });
