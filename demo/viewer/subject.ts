import {
  Environment,
  frameCamera,
  type LoadedModel,
  loadModel,
  type Orbit,
  PerspectiveCamera,
  type RenderOptions,
  type SceneNode,
} from 'rastra/scene';
import type { Files } from './files.js';
import { createShowpiece } from './showpiece/index.js';

/** In degrees. */
export const FIELD_OF_VIEW = 30;

/** What the viewer shows, and how it is best seen. */
export interface Subject {
  name: string;
  root: SceneNode;
  home: Orbit;
  /** The width over the height of the view that `home` fits. */
  aspect: number;
  options(shadows: boolean): RenderOptions;
  /** Absent from the default scene. */
  model?: LoadedModel;
}

export function defaultSubject(): Subject {
  const home: Orbit = { target: [0, 0.04, 0], distance: 5.95, yaw: -6, pitch: 9 };
  // A light that stays put has its shadow map drawn once, and not in every frame.
  const fixedStudio = new Environment({ followsCamera: false });
  const options = (shadows: boolean) => ({ exposure: 1.5, environment: shadows ? fixedStudio : undefined });
  return { name: 'Enamel knot', root: createShowpiece(), home, aspect: 1.44, options };
}

export async function loadSubject(path: string, files: Files, aspect: number): Promise<Subject> {
  const model = await loadModel(path, { files, up: 'auto' });
  const home = frameCamera(new PerspectiveCamera({ fov: FIELD_OF_VIEW }), model.root, {
    aspect,
    margin: 0.08,
    turntable: true,
  });
  const options = (shadows: boolean) => ({ groundShadow: shadows });
  return { name: path.slice(path.lastIndexOf('/') + 1), root: model.root, home, aspect, options, model };
}
