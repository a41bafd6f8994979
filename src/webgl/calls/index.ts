import type { Feature } from '../feature.js';
import { IMAGE_FEATURES } from '../images/index.js';
import { contextBasics } from './context.js';
import { extensionAccess } from './extensions.js';

export const FEATURES: readonly Feature[] = [contextBasics, extensionAccess, ...IMAGE_FEATURES];
