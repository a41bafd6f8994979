#!/usr/bin/env node
import { run } from './run.js';

// A reader that leaves early, as `head` does, must not stop the pictures from being written.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

process.exitCode = await run(process.argv.slice(2), process);
