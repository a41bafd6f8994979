// Loaded before a timed program: prints its peak resident memory, in KiB, as the last line of its output.
import { writeSync } from 'node:fs';
import { peakMemory } from '../peak-memory.js';

process.on('exit', () => writeSync(1, `\n${peakMemory()}`));
