#!/usr/bin/env node
import { stat } from 'node:fs/promises';
import { DecoderThread } from '../node/decoder-thread.js';
import { watchStandardStreams } from './standard-streams.js';

const finishOutput = watchStandardStreams();
const decoder = DecoderThread.beside(import.meta.url);
const args = process.argv.slice(2);

// A large GLB mostly holds large images, and the thread can start while the rest of this program loads.
const glb = args.find((arg) => /\.glb$/i.test(arg));
if (glb && ((await stat(glb).catch(() => undefined))?.size ?? 0) > 1e6) decoder?.start();

const { run } = await import('./run.js');

// Node 20's V8 optimises a function after so few steps that a small picture is done before most of that work pays off.
// Later ones have no such flag. Its young generation also grows in small steps, with a collection for each.
const V8_FLAGS = '--interrupt-budget=700000 --semi-space-growth-factor=16';
if (process.versions.v8.startsWith('11.3.')) (await import('node:v8')).setFlagsFromString(V8_FLAGS);

const status = await run(args, process, decoder);
const isReported = await finishOutput();

// Left to end by itself, Node would first finish optimising code that will never run again.
process.exit(status || (isReported ? 0 : 1));
