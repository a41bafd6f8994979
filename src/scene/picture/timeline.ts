import { withinLimit } from '../../core/validate.js';
import { byIndexOrName } from '../../formats/choose.js';
import type { LoadedModel } from '../load.js';
import { isSequence, MAX_FRAMES, type SequenceOptions, viewsOf } from './options.js';

const TURNTABLE_SECONDS = 3;

export interface Timeline {
  frames: number;
  /** How long each frame is shown. */
  seconds: number;
  /** For each frame, a function that poses the model. Undefined if it stands still. */
  poses?: (() => void)[];
  /** The one pose of a model that stands still, unless that is as it came. */
  pose?: () => void;
}

/** Settles how many frames there are, and poses the model for the first. */
export function planTimeline(model: LoadedModel, options: SequenceOptions): Timeline {
  const { animate, animation, time, fps = 20 } = options;
  const stillFrames = isSequence(options)
    ? (options.frames ?? Math.ceil(TURNTABLE_SECONDS * fps))
    : (viewsOf(options)?.length ?? 1);
  const still = { frames: stillFrames, seconds: 1 / fps };
  if (!animate && animation === undefined && time === undefined) return still;
  // One run may take still models along with moving ones.
  if (model.animations.length === 0 && animation === undefined) {
    model.warnings.push('the model has no animation, and is drawn at rest');
    return options.turntable || !animate ? still : { ...still, frames: 1 };
  }
  const pose = () => model.pose({ animation, time });
  pose();
  if (!animate) return { ...still, pose };

  const duration = byIndexOrName(model.animations, animation ?? 0)?.duration ?? 0;
  if (duration === 0) return { ...still, frames: options.turntable ? stillFrames : 1, pose };
  // The frames divide the animation evenly, so that it loops without a jump.
  const frames = options.frames ?? Math.max(1, Math.round(duration * fps));
  withinLimit(`the number of frames in an animation of ${duration} s`, frames, MAX_FRAMES);
  const step = duration / frames;
  const poses = Array.from(
    { length: frames },
    (_, frame) => () => model.pose({ animation, time: (time ?? 0) + frame * step, loop: true }),
  );
  return { frames, seconds: options.fps && options.frames ? 1 / fps : step, poses };
}
