import { GL } from '../constants.js';
import { below, invalidEnum, invalidOperation, lookUp } from '../errors.js';
import type { Feature } from '../feature.js';
import { RESOURCE_LIMITS } from '../limits.js';
import { FeedbackObject } from '../objects/feedback.js';
import { exchange } from '../objects/object.js';
import type { ProgramObject } from '../objects/program.js';
import { activeInfo } from './programs.js';
import { existing } from './shaders.js';

const MODES: number[] = [GL.POINTS, GL.LINES, GL.TRIANGLES];
const SEPARATES = { [GL.INTERLEAVED_ATTRIBS]: false, [GL.SEPARATE_ATTRIBS]: true };

export const transformFeedback: Feature = {
  version: 2,
  calls: {
    'createTransformFeedback()': (context) => context.create(FeedbackObject),
    'isTransformFeedback(WebGLTransformFeedback? feedback)': (context, feedback: FeedbackObject) =>
      context.isLive(feedback) && feedback.wasBound,
    'deleteTransformFeedback(WebGLTransformFeedback? feedback)'(context, feedback: FeedbackObject | null) {
      const { buffers } = context;
      if (!context.canDelete(feedback)) return;
      if (feedback.active) throw invalidOperation('it is active');
      if (buffers.feedback === feedback) buffers.feedback = buffers.defaultFeedback;
      feedback.delete();
    },
    'bindTransformFeedback(GLenum target, WebGLTransformFeedback? feedback)'(
      context,
      target: number,
      feedback: FeedbackObject | null,
    ) {
      const { buffers } = context;
      context.checkLive(feedback);
      if (target !== GL.TRANSFORM_FEEDBACK) throw invalidEnum('target', target);
      if (buffers.feedback.capturing) throw invalidOperation('transform feedback is active and not paused');
      buffers.feedback = feedback ?? buffers.defaultFeedback;
      buffers.feedback.wasBound = true;
    },
    'beginTransformFeedback(GLenum mode)'({ buffers: { feedback }, program }, mode: number) {
      if (!MODES.includes(mode)) throw invalidEnum('primitive mode', mode);
      if (feedback.active) throw invalidOperation('transform feedback is already active');
      const needed = program?.executable?.layout.feedback.length;
      if (!program || !needed) throw invalidOperation('there is no current program with varyings to capture');
      if (feedback.ranges.slice(0, needed).some(({ buffer }) => !buffer)) {
        throw invalidOperation(`the program needs buffers at the first ${needed} binding points`);
      }
      const bound = feedback.ranges.flatMap(({ buffer }) => buffer ?? []);
      if (new Set(bound).size < bound.length) throw invalidOperation('one buffer is bound at two binding points');
      feedback.program = exchange(null, program);
      feedback.mode = mode;
      feedback.vertices = 0;
      for (const used of [program, ...bound]) used.captures++;
    },
    'endTransformFeedback()'({ buffers: { feedback } }) {
      if (!feedback.program) throw invalidOperation('transform feedback is not active');
      feedback.program.captures--;
      for (const { buffer } of feedback.ranges) if (buffer) buffer.captures--;
      feedback.program = exchange(feedback.program, null);
      feedback.paused = false;
    },
    'pauseTransformFeedback()'({ buffers: { feedback } }) {
      if (!feedback.capturing) throw invalidOperation('transform feedback is not active, or is already paused');
      feedback.paused = true;
    },
    'resumeTransformFeedback()'({ buffers: { feedback }, program }) {
      if (!feedback.paused) throw invalidOperation('transform feedback is not paused');
      if (feedback.program !== program) throw invalidOperation('the program that it began with is not current');
      feedback.paused = false;
    },
    'transformFeedbackVaryings(WebGLProgram program, sequence<DOMString> varyings, GLenum mode)'(
      context,
      program: ProgramObject,
      varyings: string[],
      mode: number,
    ) {
      existing(context, program);
      const separate = lookUp('buffer mode', SEPARATES, mode);
      if (separate) below('the number of separate varyings', varyings.length, RESOURCE_LIMITS.separateBuffers + 1);
      program.feedback = { varyings, separate };
    },
    'getTransformFeedbackVarying(WebGLProgram program, GLuint index)': activeInfo('captured'),
  },
  parameters: {
    [GL.TRANSFORM_FEEDBACK_ACTIVE]: ({ buffers }) => buffers.feedback.active,
    [GL.TRANSFORM_FEEDBACK_PAUSED]: ({ buffers }) => buffers.feedback.paused,
    [GL.TRANSFORM_FEEDBACK_BINDING]: ({ buffers: { feedback, defaultFeedback } }) =>
      feedback === defaultFeedback ? null : feedback,
  },
};
