import { drawEverything } from './draw.js';

console.log(JSON.stringify(await drawEverything(process.argv.slice(2))));
