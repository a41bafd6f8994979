import type { SideFiles } from '../side-files.js';
import type { Warnings } from '../warnings.js';
import type { Accessors } from './accessors.js';
import type { Budget } from './budget.js';
import type { Buffers } from './buffers.js';

/** What the readers of one file's objects share. */
export interface Source {
  accessors: Accessors;
  buffers: Buffers;
  budget: Budget;
  files: SideFiles;
  warnings: Warnings;
  /** The index of the variant whose materials are read. */
  variant?: number;
}
