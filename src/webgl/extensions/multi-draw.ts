import { invalidOperation, notNegative } from '../errors.js';
import type { Extension } from '../feature.js';
import type { Context } from '../rendering-context.js';

type List = ArrayLike<number>;
/** A list, and where in it the first draw's value is. */
type Column = [values: List, offset: number];

function multiDraw(
  { drawer }: Context,
  mode: number,
  indexType: number | undefined,
  draws: number,
  ...columns: Column[]
): void {
  notNegative('the number of draws', draws);
  for (const [{ length }, offset] of columns) {
    if (offset + draws > length) throw invalidOperation(`a list has ${length} values, not ${offset} + ${draws}`);
  }
  const spans = Array.from({ length: draws }, (_, draw) => {
    const [start, count, instances = 1] = columns.map(([values, offset]) => values[offset + draw]);
    return { start, count, instances };
  });
  drawer.draw(mode, indexType, spans);
}

const list = (name: string) => `Int32List ${name}, GLuint64 ${name}Offset`;
const ARRAYS = `GLenum mode, ${list('firsts')}, ${list('counts')}`;
const ELEMENTS = `GLenum mode, ${list('counts')}, GLenum type, ${list('offsets')}`;

export const multiDrawing: Extension = {
  name: 'WEBGL_multi_draw',
  shaderExtension: 'GL_ANGLE_multi_draw',
  implies: ['ANGLE_instanced_arrays'],
  calls: {
    [`multiDrawArraysWEBGL(${ARRAYS}, GLsizei draws)`]: (
      context,
      mode: number,
      firsts: List,
      firstsAt: number,
      counts: List,
      countsAt: number,
      draws: number,
    ) => multiDraw(context, mode, undefined, draws, [firsts, firstsAt], [counts, countsAt]),
    [`multiDrawArraysInstancedWEBGL(${ARRAYS}, ${list('instances')}, GLsizei draws)`]: (
      context,
      mode: number,
      firsts: List,
      firstsAt: number,
      counts: List,
      countsAt: number,
      instances: List,
      instancesAt: number,
      draws: number,
    ) => multiDraw(context, mode, undefined, draws, [firsts, firstsAt], [counts, countsAt], [instances, instancesAt]),
    [`multiDrawElementsWEBGL(${ELEMENTS}, GLsizei draws)`]: (
      context,
      mode: number,
      counts: List,
      countsAt: number,
      type: number,
      offsets: List,
      offsetsAt: number,
      draws: number,
    ) => multiDraw(context, mode, type, draws, [offsets, offsetsAt], [counts, countsAt]),
    [`multiDrawElementsInstancedWEBGL(${ELEMENTS}, ${list('instances')}, GLsizei draws)`]: (
      context,
      mode: number,
      counts: List,
      countsAt: number,
      type: number,
      offsets: List,
      offsetsAt: number,
      instances: List,
      instancesAt: number,
      draws: number,
    ) => multiDraw(context, mode, type, draws, [offsets, offsetsAt], [counts, countsAt], [instances, instancesAt]),
  },
};
