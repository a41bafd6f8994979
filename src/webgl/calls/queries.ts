import { GL } from '../constants.js';
import { invalidEnum, invalidOperation, lookUp } from '../errors.js';
import type { Feature } from '../feature.js';
import { type ActiveQueries, QueryObject } from '../objects/query.js';
import type { Context } from '../rendering-context.js';

const SLOTS: Record<number, keyof ActiveQueries> = {
  [GL.ANY_SAMPLES_PASSED]: 'samples',
  [GL.ANY_SAMPLES_PASSED_CONSERVATIVE]: 'samples',
  [GL.TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN]: 'primitives',
};

function activeAt({ queries }: Context, target: number): QueryObject | null {
  const query = queries[lookUp('query target', SLOTS, target)];
  return query?.target === target ? query : null;
}

const isActive = ({ queries }: Context, query: QueryObject) => Object.values(queries).includes(query);

function end({ queries, host }: Context, { target, tally }: QueryObject): void {
  queries[SLOTS[target as number]] = null;
  // WebGL gives no result in the task that asked for it.
  host.later(() => {
    tally.available = true;
  });
}

export const queries: Feature = {
  version: 2,
  calls: {
    'createQuery()': (context) => context.create(QueryObject),
    'isQuery(WebGLQuery? query)': (context, query: QueryObject) => context.isLive(query) && query.target !== undefined,
    'deleteQuery(WebGLQuery? query)'(context, query: QueryObject | null) {
      if (!context.canDelete(query)) return;
      if (isActive(context, query)) end(context, query);
      query.delete();
    },
    'beginQuery(GLenum target, WebGLQuery query)'(context, target: number, query: QueryObject) {
      context.checkLive(query);
      const slot = lookUp('query target', SLOTS, target);
      if (context.queries[slot]) throw invalidOperation('a query of this kind is already active');
      if ((query.target ?? target) !== target) throw invalidOperation('the query has been used with another target');
      const { resources } = query;
      const samples = slot === 'samples' ? resources.add(context.device.backend.createQuery()) : undefined;
      resources.release(query.tally.samples);
      query.target = target;
      query.tally = { samples, primitives: 0, available: false };
      context.queries[slot] = query;
    },
    'endQuery(GLenum target)'(context, target: number) {
      const query = activeAt(context, target);
      if (!query) throw invalidOperation('no query is active for the target');
      end(context, query);
    },
    'getQuery(GLenum target, GLenum pname)'(context, target: number, name: number) {
      if (name !== GL.CURRENT_QUERY) throw invalidEnum('parameter name', name);
      return activeAt(context, target);
    },
    'getQueryParameter(WebGLQuery query, GLenum pname)'(context, query: QueryObject, name: number) {
      context.checkLive(query);
      if (query.target === undefined) throw invalidOperation('the query has never begun');
      if (isActive(context, query)) throw invalidOperation('the query is still active');
      const { available, samples, primitives } = query.tally;
      if (name === GL.QUERY_RESULT_AVAILABLE) return available;
      if (name !== GL.QUERY_RESULT) throw invalidEnum('parameter name', name);
      if (!available) return 0;
      return samples ? Math.sign(samples.read()) : primitives;
    },
  },
};
