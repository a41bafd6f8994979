import {
  frameCamera,
  type LoadedModel,
  loadModel,
  type Orbit,
  PerspectiveCamera,
  type RenderOptions,
  SceneNode,
} from 'rastra/scene';
import { baseName, type Files } from './files.js';

/** In degrees. */
export const FIELD_OF_VIEW = 30;

/** What the viewer shows, and how it is best seen. */
export interface Subject {
  name: string;
  root: SceneNode;
  /** The part that may be turned to glass. */
  body: SceneNode;
  /** The first view for a picture of this width over height, and the narrowest picture that it fits. */
  frame(aspect: number, extent?: SceneNode): { home: Orbit; aspect: number };
  /** Sets up the lighting. */
  light(shadows: boolean): RenderOptions;
  /** Absent from the default scene. */
  model?: LoadedModel;
}

/** A model among the visitor's files, and how to read it. */
export interface Source {
  files: Files;
  path: string;
  /** Its path in the archive at `path`. */
  entry?: string;
  variant?: number;
  up?: 'y' | 'z';
}

export interface ModelSubject extends Subject {
  model: LoadedModel;
  source: Source;
}

export async function loadSubject(source: Source): Promise<ModelSubject> {
  const { path, ...options } = source;
  const model = await loadModel(path, { up: 'auto', ...options });
  const camera = new PerspectiveCamera({ fov: FIELD_OF_VIEW });
  const { yaw, pitch } = frameCamera(camera, model.root);
  const root = new SceneNode().add(model.root);
  const [entry] = model.entries;
  // The list of models replaces the loader's advice on how a program chooses among them.
  model.warnings = model.warnings.filter((warning) => !warning.includes('--entry'));
  return {
    name: baseName(entry ?? path),
    root,
    body: root,
    frame: (aspect, extent = root) => ({
      home: frameCamera(camera, extent, { aspect, yaw, pitch, margin: 0.08, turntable: true }),
      aspect,
    }),
    light: (shadows) => ({ shadows, groundShadow: shadows }),
    model,
    source: { ...source, entry },
  };
}
