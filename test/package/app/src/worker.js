import { drawEverything } from './draw.js';

globalThis.onmessage = ({ data: { models, canvas } }) =>
  drawEverything(models, canvas).then(postMessage, (error) => postMessage(String(error)));
