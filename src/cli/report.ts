// What the command says of each model, in words or as JSON.

import { RastraError } from '../core/errors.js';
import type { CameraMatrices } from '../scene/calibration.js';
import type { Matrix } from '../scene/math.js';
import type { MeshLabel } from '../scene/picture/buffers.js';
import { type BufferName, isSequence } from '../scene/picture/options.js';
import type { RenderSettings } from './options.js';
import { STDOUT } from './output-names.js';
import { isAnimated, isNumbered, separateViews } from './outputs.js';
import { type Streams, writeLine } from './terminal.js';

export interface WrittenPicture extends Partial<Record<BufferName, { output: string; scale?: number }>> {
  output: string;
  view?: string;
  camera?: CameraMatrices;
}

export interface Outcome {
  model: string;
  width?: number;
  height?: number;
  triangles: number;
  variants?: string[];
  entries?: string[];
  frames: number;
  pictures: WrittenPicture[];
  meshes?: MeshLabel[];
  warnings: string[];
  error?: Error;
}

export function report(outcome: Outcome, settings: RenderSettings, { stdout, stderr }: Streams): void {
  const { model, warnings, error } = outcome;
  for (const warning of warnings) writeLine(stderr, `warning: ${model}: ${warning}`);
  if (error) writeLine(stderr, `error: ${model}: ${error.message}`);

  if (settings.json) {
    const code = error instanceof RastraError ? error.code : 'INTERNAL';
    const fields = error ? { error: error.message, code } : fieldsOf(outcome, settings);
    writeLine(stdout, JSON.stringify({ model, ...fields, warnings }));
  } else if (!error && settings.output !== STDOUT) {
    for (const line of linesOf(outcome, settings)) writeLine(stdout, `${model} -> ${line}`);
  }
}

function fieldsOf(outcome: Outcome, settings: RenderSettings): object {
  const { width, height, frames, triangles, variants, entries, pictures, meshes } = outcome;
  const { buffers, pose, intrinsics, sheet } = settings.picture;
  const hasCameras = Boolean(buffers || pose || intrinsics);
  const listed = pictures.map(({ camera, ...files }) => ({
    ...files,
    camera: hasCameras && camera ? inRows(camera) : undefined,
  }));
  return {
    output: pictures[0].output,
    width,
    height,
    frames: isSequence(settings.picture) && !sheet ? frames : undefined,
    triangles,
    variants: variants?.length ? variants : undefined,
    entries: entries?.length ? entries : undefined,
    pictures: hasCameras || separateViews(settings) ? listed : undefined,
    meshes,
  };
}

/** Lists of rows cannot be read the wrong way round. */
function inRows({ intrinsics, pose, extrinsics, projection }: CameraMatrices): object {
  const rows = (matrix: Matrix) => [0, 1, 2, 3].map((row) => [0, 4, 8, 12].map((column) => matrix[column + row]));
  const both = ({ opengl, opencv }: typeof pose) => ({ opengl: rows(opengl), opencv: rows(opencv) });
  return { intrinsics, pose: both(pose), extrinsics: both(extrinsics), projection: rows(projection) };
}

function linesOf({ triangles, frames, pictures }: Outcome, settings: RenderSettings): string[] {
  const isMoving = isAnimated(settings) || isNumbered(settings);
  const counts = [counted(triangles, 'triangle'), ...(isMoving ? [counted(frames, 'frame')] : [])].join(', ');
  return pictures.flatMap(({ output, depth, normals, ids }, index) => [
    ...(isMoving && index > 0 ? [] : [`${output} (${counts})`]),
    ...(depth ? [`${depth.output} (depth = value / ${depth.scale})`] : []),
    ...[normals, ids].flatMap((file) => file?.output ?? []),
  ]);
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
