// What `require('rastra/webgl')` gives: headless-gl's function, with the other exports as its properties.

import * as webgl from './index.js';

export default Object.assign((...args: Parameters<typeof webgl.createContext>) => webgl.createContext(...args), webgl);
