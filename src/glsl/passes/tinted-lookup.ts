// Recognises the shader of sprites and text: one lookup, times a tint. A batcher's picks its map by a chain of
// `if (id < 0.5) ... else if (id < 1.5) ...`, which is followed once for each branch.

import type { SamplerInfo, Tint, TintedLookup } from '../../core/program.js';
import type { StageCode, Statement, Value } from '../ir/types.js';

/** A 2D lookup at slots 0 and 1, with their own gradients and no bias. */
const PLAIN_OPERANDS = 'varying0,varying1,constant0,constant0,gradientX0,gradientX1,gradientY0,gradientY1,constant0';

const MAX_FACTORS = 8;

/** The stage must have its varyings in their final slots. */
export function findTintedLookup({ body }: StageCode, samplers: SamplerInfo[]): TintedLookup | undefined {
  const choices: TintedLookup['choices'] = [];
  let selector = -1;
  let firstTints: string | undefined;

  for (;;) {
    const variables = new Map<number, Value>();
    const loaded = new Map<Value, Value | undefined>();
    const colors: Value[] = [];
    let below = Number.POSITIVE_INFINITY;
    let passed = 0;
    const lookups = new Set<Value>();
    const resolve = (value: Value): Value => loaded.get(value) ?? value;

    /** Passes the branches of the choices so far, and takes the next. */
    function follow(statement: Statement): boolean {
      if (statement.kind === 'value') {
        if (statement.op === 'load') loaded.set(statement, variables.get(statement.immediate));
      } else if (statement.kind === 'store') variables.set(statement.variable, resolve(statement.value));
      else if (statement.kind === 'output' && statement.name === 'color') colors[statement.index] = statement.value;
      else if (statement.kind === 'if' && statement.condition.op === 'lt' && passed <= choices.length) {
        const [id, limit] = statement.condition.args;
        if (id.op !== 'varying' || !Number.isFinite(limit.op === 'constant' && limit.immediate)) return false;
        if (selector >= 0 && selector !== id.immediate) return false;
        selector = id.immediate;
        if (passed++ < choices.length) return statement.whenFalse.every(follow);
        below = limit.immediate;
        return statement.whenTrue.every(follow);
      } else return false;
      return true;
    }

    /** The channel of the lookup must be a factor exactly once. */
    function tintOf(channel: number): Tint | undefined {
      const tint: Tint = { constant: 1, uniforms: [], varying: -1 };
      let texels = 0;
      let products = 0;
      function takeFactor(factor: Value): boolean {
        const { op, args, immediate } = resolve(factor);
        if (op === 'mul') return ++products < MAX_FACTORS && args.every(takeFactor);
        if (op === 'constant') tint.constant *= immediate;
        else if (op === 'uniform') tint.uniforms.push(immediate);
        else if (op === 'varying' && tint.varying < 0) tint.varying = immediate;
        else if (op !== 'channel' || immediate !== channel || texels++) return false;
        else lookups.add(args[0]);
        return true;
      }
      return colors[channel]?.type === 'float' && takeFactor(colors[channel]) && texels ? tint : undefined;
    }

    if (!body.every(follow) || colors.length !== 4) return undefined;
    const tints = [0, 1, 2, 3].flatMap((channel) => tintOf(channel) ?? []);
    firstTints ??= JSON.stringify(tints);
    if (tints.length < 4 || lookups.size > 1 || JSON.stringify(tints) !== firstTints) return undefined;
    const [{ args, immediate: sampler }] = lookups;
    const operands = args.map(({ op, immediate }) => op + immediate).join();
    if (operands !== PLAIN_OPERANDS || samplers[sampler].type !== 'sampler2D') return undefined;
    choices.push({ sampler, below });
    if (below === Number.POSITIVE_INFINITY) return { choices, selector, tints };
  }
}
