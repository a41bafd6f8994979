// `rastra render`: pictures of each model. One that fails does not stop the rest.

import { quote } from '../core/quote.js';
import { createGifEncoder, type GifEncoder } from '../formats/image/index.js';
import type { DecoderThread } from '../node/decoder-thread.js';
import { OutputFiles } from '../platform/output.js';
import { type Frame, PictureRenderer } from '../scene/picture/picture-renderer.js';
import { encodeBuffer } from './buffer-files.js';
import { hearSignals, onInterrupt } from './interrupt.js';
import { withMark } from './mark.js';
import type { RenderSettings } from './options.js';
import { existingFrames, frameName, outputNames, STDOUT } from './output-names.js';
import { allPaths, bufferPath, isAnimated, isNumbered, picturePath, possibleBufferPaths } from './outputs.js';
import { OverwriteRule } from './overwrite.js';
import { type Outcome, report, type WrittenPicture } from './report.js';
import { Progress, type Streams } from './terminal.js';

interface Job extends Outcome {
  output: string;
  files: OutputFiles;
  stdout: Streams['stdout'];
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
        stdout: streams.stdout,
        pictures: [],
        triangles: 0,
        frames: 1,
        warnings: [],
      };
      let stopListening: (() => Promise<void>) | undefined;
      progress.startModel(model);
      try {
        // Before any time is spent. The model's inputs and its count of frames are known only with the first frame.
        checkOutputs(job, settings, rule);
        await draw(job, pictureRenderer.renderFrames(model, decoder), settings, (frame) => {
          if (frame.index === 0) checkOutputs(job, settings, rule);
          stopListening ??= onInterrupt(() => job.files.discard());
          progress.showFrame(frame.index, frame.count);
        });
        // Drawing may take minutes, in which files come and go.
        checkOutputs(job, settings, rule);
        if (isNumbered(settings)) removeOlderFrames(job, rule);
        job.files.commit();
        for (const path of allPaths(job.output, settings, job.frames)) rule.addOutput(path);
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

function checkOutputs({ output, frames }: Job, settings: RenderSettings, rule: OverwriteRule): void {
  for (const path of allPaths(output, settings, frames)) rule.check(path, path === settings.output);
}

/** A longer sequence of the same name would leave frames that seem to belong to this one. */
function removeOlderFrames({ output, frames, files, warnings }: Job, rule: OverwriteRule): void {
  for (const path of existingFrames(output, frames)) {
    if (rule.mayRemove(path)) {
      for (const file of [path, ...possibleBufferPaths(path)]) if (rule.mayRemove(file)) files.remove(file);
    } else if (path === frameName(output, frames))
      warnings.push(`${quote(path)} is kept, but is not one of these frames`);
  }
}

async function draw(
  job: Job,
  frames: AsyncIterable<Frame>,
  settings: RenderSettings,
  onFrame: (frame: Frame) => void,
): Promise<void> {
  let gif: GifEncoder | undefined;
  for await (const frame of frames) {
    const { width, height, triangles, warnings, variants, entries, meshes, index, count } = frame;
    Object.assign(job, { width, height, triangles, warnings, variants, entries, meshes, frames: count });
    onFrame(frame);
    if (settings.format === 'gif') {
      gif ??= await createGifEncoder({ width, height });
      gif.addFrame(frame, frame.seconds);
      if (!isAnimated(settings) || index === count - 1) [frame.bytes, gif] = [gif.finish(), undefined];
    }
    if (frame.bytes) job.pictures.push(await write(job, frame, frame.bytes, settings));
    await hearSignals();
  }
}

async function write(job: Job, frame: Frame, bytes: Uint8Array, settings: RenderSettings): Promise<WrittenPicture> {
  const kind = isNumbered(settings) ? 'frame' : 'picture';
  const output = picturePath(job.output, settings, frame.index);
  const marked = withMark(bytes, settings.format, kind);
  if (output === STDOUT) job.stdout.write(marked);
  else await job.files.add(output, marked);

  const written: WrittenPicture = { output, view: frame.view, camera: isAnimated(settings) ? undefined : frame.camera };
  for (const name of settings.picture.buffers ?? []) {
    const file = await encodeBuffer(frame, name, settings);
    written[name] = { output: bufferPath(output, name, settings.bufferFormat), scale: file.scale };
    await job.files.add(written[name].output, withMark(file.bytes, settings.bufferFormat, kind));
  }
  return written;
}
