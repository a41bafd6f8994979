import type { SideFiles } from '../side-files.js';
import type { Warnings } from '../warnings.js';
import type { Accessors } from './accessors.js';
import type { GltfBudget } from './budget.js';
import type { GltfBuffers } from './buffers.js';

/** What the readers of one file's objects share. */
export interface GltfSource {
  accessors: Accessors;
  buffers: GltfBuffers;
  budget: GltfBudget;
  files: SideFiles;
  warnings: Warnings;
  /** The index of the variant whose materials are read. */
  variant?: number;
}
