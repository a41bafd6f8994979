// `rastra/webgl/register`, for `node --import` and the set-up files of test runners.

import { install } from './index.js';

install();
