// `rastra render`: pictures of each model. One that fails does not stop the rest.

import { RastraError } from '../core/errors.js';
import { createGifEncoder, encodePng, rehearsePng } from '../formats/index.js';
import type { DecoderThread } from '../node/decoder-thread.js';
import { OutputFiles } from '../platform/output.js';
import { isSequence, sizeOf } from '../scene/picture/options.js';
import { type Frame, Photographer } from '../scene/picture/photographer.js';
import { Inputs } from './inputs.js';
import { onInterrupt } from './interrupt.js';
import { collectIfLarge } from './memory.js';
import type { RenderSettings } from './options.js';
import { frameName, outputNames } from './output-names.js';
import { Progress, type Streams, writeLine } from './terminal.js';

interface Job {
  model: string;
  output: string;
  files: OutputFiles;
  triangles: number;
  frames: number;
  warnings: string[];
  error?: Error;
}

/** Resolves to whether every picture was written. */
export async function renderModels(
  models: string[],
  settings: RenderSettings,
  streams: Streams,
  decoder?: DecoderThread,
): Promise<boolean> {
  const outputs = outputNames(models, settings.output, settings.format);
  const inputs = new Inputs(models, settings.picture.root);
  const progress = new Progress(settings.quiet ? undefined : streams.stderr, models.length);
  const photographer = await Photographer.create({
    ...settings.picture,
    onInput: (path) => inputs.add(path),
    onRefused: (path) => inputs.addName(path),
  });
  if (settings.format === 'png') rehearsePng();
  /** Drawn, but not yet written and reported. */
  const waiting: Job[] = [];
  const discardAll = () => {
    for (const { files } of waiting) files.discard();
  };
  let stopListening: (() => void) | undefined;
  let allWritten = true;
  let isHolding = false;

  try {
    for (const [index, model] of models.entries()) {
      const files = new OutputFiles();
      const job: Job = { model, output: outputs[index], files, triangles: 0, frames: 0, warnings: [] };
      waiting.push(job);
      progress.startModel(model);
      await draw(
        job,
        photographer.shoot(model, { decoder, afterLoading: collectIfLarge }),
        settings,
        (frame, count) => {
          stopListening ??= onInterrupt(discardAll);
          progress.showFrame(frame, count);
        },
      ).catch((error) => fail(job, error));
      progress.clear();
      // What may turn out to be a later model's texture is replaced only at the end. Reports keep the models' order.
      isHolding ||= files.paths.some((path) => inputs.mayInclude(path));
      if (!isHolding) await finishWaiting();
    }
    await finishWaiting();
    return allWritten;
  } finally {
    discardAll();
    stopListening?.();
    photographer.dispose();
  }

  async function finishWaiting(): Promise<void> {
    for (const job of waiting) {
      await job.files.commit((path) => inputs.includes(path)).catch((error) => fail(job, error));
      allWritten &&= !job.error;
      report(job, settings, streams);
    }
    waiting.length = 0;
    stopListening?.();
    stopListening = undefined;
  }
}

function fail(job: Job, error: Error): void {
  job.error = error;
  job.files.discard();
}

async function draw(
  job: Job,
  frames: AsyncIterable<Frame>,
  { format, picture }: RenderSettings,
  onFrame: (index: number, count: number) => void,
): Promise<void> {
  const gif = format === 'gif' ? await createGifEncoder(sizeOf(picture)) : undefined;
  for await (const frame of frames) {
    Object.assign(job, { triangles: frame.triangles, warnings: frame.warnings, frames: frame.count });
    onFrame(frame.index, frame.count);
    if (gif) {
      gif.addFrame(frame, frame.seconds);
      // Signals are heard only between tasks.
      await new Promise(setImmediate);
    } else {
      await job.files.add(
        isSequence(picture) ? frameName(job.output, frame.index) : job.output,
        await encodePng(frame),
      );
    }
  }
  if (gif) await job.files.add(job.output, gif.finish());
}

function report(job: Job, { picture, format, json }: RenderSettings, streams: Streams): void {
  const { model, triangles, warnings, error } = job;
  for (const warning of warnings) writeLine(streams.stderr, `warning: ${model}: ${warning}`);
  if (error) writeLine(streams.stderr, `error: ${model}: ${error.message}`);

  const frames = isSequence(picture) ? job.frames : undefined;
  const output = frames && format === 'png' ? frameName(job.output, 0) : job.output;
  if (json) {
    const code = error instanceof RastraError ? error.code : 'INTERNAL';
    const outcome = error ? { error: error.message, code } : { output, ...sizeOf(picture), frames, triangles };
    writeLine(streams.stdout, JSON.stringify({ model, ...outcome, warnings }));
  } else if (!error) {
    const counts = [counted(triangles, 'triangle'), ...(frames ? [counted(frames, 'frame')] : [])];
    writeLine(streams.stdout, `${model} -> ${output} (${counts.join(', ')})`);
  }
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
