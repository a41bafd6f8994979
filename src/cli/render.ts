// `rastra render`: a picture for each model. One that fails does not stop the rest.

import { RastraError } from '../core/errors.js';
import type { Color, Image } from '../core/image.js';
import { createRasterizer } from '../index.js';
import { writeOutput } from '../platform/output.js';
import {
  type Bounds,
  boundsOf,
  type Camera,
  encodePng,
  frameCamera,
  loadModel,
  PerspectiveCamera,
  type SceneNode,
  SceneRenderer,
  type Vec3,
} from '../scene/index.js';
import { Inputs } from './inputs.js';
import type { RenderFlags } from './options.js';
import { outputNames } from './output-names.js';
import { type Streams, writeLine } from './terminal.js';

interface Job {
  model: string;
  output: string;
  triangles: number;
  warnings: string[];
  png?: Uint8Array;
  error?: Error;
}

/** Resolves to whether every picture was written. */
export async function renderModels(models: string[], flags: RenderFlags, streams: Streams): Promise<boolean> {
  const { size, samples, backend, threads } = flags;
  const outputs = outputNames(models, flags.output);
  const jobs = models.map((model, index): Job => ({ model, output: outputs[index], triangles: 0, warnings: [] }));
  const inputs = new Inputs(models, flags.root);
  // What may turn out to be a later model's texture is replaced only at the end. Reports keep the models' order.
  const firstHeld = outputs.findIndex((output) => inputs.mayInclude(output));
  const held = firstHeld < 0 ? [] : jobs.slice(firstHeld);

  const rasterizer = await createRasterizer({ ...size, samples, backend, threads });
  try {
    const renderer = new SceneRenderer(rasterizer);
    for (const [index, job] of jobs.entries()) {
      await draw(job, renderer, flags, inputs).catch((error) => Object.assign(job, { error }));
      if (index < jobs.length - held.length) await finish(job);
    }
  } finally {
    rasterizer.dispose();
  }
  for (const job of held) await finish(job);
  return jobs.every(({ error }) => !error);

  async function finish(job: Job): Promise<void> {
    if (job.png)
      await writeOutput(job.output, job.png, inputs.matching(job.output)).catch((error) =>
        Object.assign(job, { error }),
      );
    job.png = undefined;
    report(job, flags, streams);
  }
}

async function draw(job: Job, renderer: SceneRenderer, flags: RenderFlags, inputs: Inputs): Promise<void> {
  const model = await loadModel(job.model, { root: flags.root });
  for (const input of model.inputs) inputs.add(input);
  job.triangles = model.triangles;
  job.warnings = model.warnings;
  try {
    renderer.render(model.root, placeCamera(model.root, flags), { background: flags.background });
    const image = renderer.readPixels();
    if (isBlank(image, flags.background)) {
      job.warnings.push(
        `the picture is blank: the model is ${flags.eye ? 'out of view, ' : ''}too thin or too faint to see`,
      );
    }
    job.png = await encodePng(image);
  } finally {
    renderer.release(model.root);
  }
}

function isBlank({ data }: Image, background: Color): boolean {
  return data.every((value, at) => value === Math.round(background[at % 4] * 255));
}

function placeCamera(scene: SceneNode, { eye, target, fov, size }: RenderFlags): Camera {
  const camera = new PerspectiveCamera({ fov, position: eye });
  if (!eye) frameCamera(camera, scene, { aspect: size.width / size.height, target });
  else {
    const point = target ?? middleOf(boundsOf(scene)) ?? eye;
    if (!samePoint(point, eye)) camera.lookAt(point);
  }
  return camera;
}

function middleOf(box: Bounds | undefined): Vec3 | undefined {
  return box && [(box.min[0] + box.max[0]) / 2, (box.min[1] + box.max[1]) / 2, (box.min[2] + box.max[2]) / 2];
}

export function samePoint(a: Vec3, b: Vec3): boolean {
  return a.every((value, axis) => value === b[axis]);
}

function report({ model, output, triangles, warnings, error }: Job, flags: RenderFlags, streams: Streams): void {
  for (const warning of warnings) writeLine(streams.stderr, `warning: ${model}: ${warning}`);
  if (error) writeLine(streams.stderr, `error: ${model}: ${error.message}`);
  if (flags.json) {
    const code = error instanceof RastraError ? error.code : 'INTERNAL';
    const outcome = error ? { error: error.message, code } : { output, ...flags.size, triangles };
    writeLine(streams.stdout, JSON.stringify({ model, ...outcome, warnings }));
  } else if (!error) {
    writeLine(streams.stdout, `${model} -> ${output} (${triangles} ${triangles === 1 ? 'triangle' : 'triangles'})`);
  }
}
