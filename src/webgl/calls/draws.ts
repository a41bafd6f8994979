import { invalidValue } from '../errors.js';
import type { Feature } from '../feature.js';
import type { Context } from '../rendering-context.js';

export function drawArrays({ drawer }: Context, mode: number, start: number, count: number, instances = 1): void {
  drawer.draw(mode, undefined, [{ start, count, instances }]);
}

export function drawElements(
  { drawer }: Context,
  mode: number,
  count: number,
  type: number,
  start: number,
  instances = 1,
): void {
  drawer.draw(mode, type, [{ start, count, instances }]);
}

export const draws: Feature = {
  calls: {
    'drawArrays(GLenum mode, GLint first, GLsizei count)': drawArrays,
    'drawElements(GLenum mode, GLsizei count, GLenum type, GLintptr offset)': drawElements,
  },
};

export const draws2: Feature = {
  version: 2,
  calls: {
    'drawArraysInstanced(GLenum mode, GLint first, GLsizei count, GLsizei instances)': drawArrays,
    'drawElementsInstanced(GLenum mode, GLsizei count, GLenum type, GLintptr offset, GLsizei instances)': drawElements,
    'drawRangeElements(GLenum mode, GLuint start, GLuint end, GLsizei count, GLenum type, GLintptr offset)'(
      context,
      mode: number,
      start: number,
      end: number,
      count: number,
      type: number,
      offset: number,
    ) {
      if (end < start) throw invalidValue('the range ends before it starts');
      drawElements(context, mode, count, type, offset);
    },
  },
};
