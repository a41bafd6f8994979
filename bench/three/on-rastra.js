// Usage: node on-rastra.js MODEL PICTURE
import { createCanvas, install } from 'rastra/webgl';
import { drawModel, SIZE } from './draw.js';

const [model, picture] = process.argv.slice(2);
install();
const canvas = createCanvas(SIZE, SIZE);
await drawModel(canvas, model);
canvas.savePng(picture);
