// `rastra render`: pictures of each model. One that fails does not stop the rest.

import { RastraError } from '../core/errors.js';
import { quote } from '../core/quote.js';
import { createGifEncoder, encodePng } from '../formats/index.js';
import type { DecoderThread } from '../node/decoder-thread.js';
import { OutputFiles } from '../platform/output.js';
import { isSequence, sizeOf } from '../scene/picture/options.js';
import { type Frame, PictureRenderer } from '../scene/picture/picture-renderer.js';
import { hearSignals, onInterrupt } from './interrupt.js';
import { withMark } from './mark.js';
import type { RenderSettings } from './options.js';
import { existingFrames, frameName, outputNames } from './output-names.js';
import { OverwriteRule } from './overwrite.js';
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
  const rule = new OverwriteRule(settings.force ?? false);
  const progress = new Progress(settings.quiet ? undefined : streams.stderr, models.length);
  const pictureRenderer = await PictureRenderer.create({ ...settings.picture, onInput: (path) => rule.addInput(path) });
  let allWritten = true;
  try {
    for (const [index, model] of models.entries()) {
      const job: Job = {
        model,
        output: outputs[index],
        files: new OutputFiles(),
        triangles: 0,
        frames: 1,
        warnings: [],
      };
      let stopListening: (() => Promise<void>) | undefined;
      progress.startModel(model);
      try {
        // Before any time is spent. The model's inputs and its count of frames are known only with the first frame.
        checkOutputs(job, settings, rule);
        await draw(job, pictureRenderer.renderFrames(model, { decoder }), settings, (frame) => {
          if (frame.index === 0) checkOutputs(job, settings, rule);
          stopListening ??= onInterrupt(() => job.files.discard());
          progress.showFrame(frame.index, frame.count);
        });
        // Drawing may take minutes, in which files come and go.
        checkOutputs(job, settings, rule);
        if (isNumbered(settings)) removeOlderFrames(job, rule);
        job.files.commit();
      } catch (error) {
        job.error = error as Error;
        job.files.discard();
        allWritten = false;
      }
      progress.clear();
      report(job, settings, streams);
      await stopListening?.();
    }
    return allWritten;
  } finally {
    pictureRenderer.dispose();
  }
}

/** Whether each frame is a file of its own. */
function isNumbered({ format, picture }: RenderSettings): boolean {
  return format === 'png' && isSequence(picture);
}

function pathOfFrame({ output }: Job, settings: RenderSettings, index: number): string {
  return isNumbered(settings) ? frameName(output, index) : output;
}

function checkOutputs(job: Job, settings: RenderSettings, rule: OverwriteRule): void {
  const paths = new Set(Array.from({ length: job.frames }, (_, index) => pathOfFrame(job, settings, index)));
  for (const path of paths) rule.check(path, path === settings.output);
}

/** A longer sequence of the same name would leave frames that seem to belong to this one. */
function removeOlderFrames({ output, frames, files, warnings }: Job, rule: OverwriteRule): void {
  for (const path of existingFrames(output, frames)) {
    if (rule.mayRemove(path)) files.remove(path);
    else if (path === frameName(output, frames))
      warnings.push(`${quote(path)} is kept, but is not one of these frames`);
  }
}

async function draw(
  job: Job,
  frames: AsyncIterable<Frame>,
  settings: RenderSettings,
  onFrame: (frame: Frame) => void,
): Promise<void> {
  const gif = settings.format === 'gif' ? await createGifEncoder(sizeOf(settings.picture)) : undefined;
  for await (const frame of frames) {
    Object.assign(job, { triangles: frame.triangles, warnings: frame.warnings, frames: frame.count });
    onFrame(frame);
    if (gif) {
      gif.addFrame(frame, frame.seconds);
    } else {
      const png = withMark(await encodePng(frame), isNumbered(settings) ? 'frame' : 'png');
      await job.files.add(pathOfFrame(job, settings, frame.index), png);
    }
    await hearSignals();
  }
  if (gif) await job.files.add(job.output, withMark(gif.finish(), 'gif'));
}

function report(job: Job, settings: RenderSettings, streams: Streams): void {
  const { picture, json } = settings;
  const { model, triangles, warnings, error } = job;
  for (const warning of warnings) writeLine(streams.stderr, `warning: ${model}: ${warning}`);
  if (error) writeLine(streams.stderr, `error: ${model}: ${error.message}`);

  const frames = isSequence(picture) ? job.frames : undefined;
  const output = pathOfFrame(job, settings, 0);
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
