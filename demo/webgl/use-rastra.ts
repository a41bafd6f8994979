import { install } from 'rastra/webgl';

// Without `force`, only where the browser has no WebGL.
export const useRastra = () => install({ force: true });
