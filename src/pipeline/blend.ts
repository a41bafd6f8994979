import { BLEND_EQUATIONS, BLEND_FACTORS, type BlendFunction, type BlendState } from '../core/backend/index.js';
import type { Color } from '../core/image.js';
import { checkOptions, finite, fourNumbers, oneOf } from '../core/validate.js';

export interface BlendOptions extends Partial<BlendFunction> {
  /** What it leaves out is as for the colour. */
  alpha?: Partial<BlendFunction>;
  /** Default zeros. */
  constant?: Color;
}

export type Blend = keyof typeof PRESETS | BlendOptions;

const FUNCTION_OPTIONS = new Set(['equation', 'source', 'destination']);
const OPTIONS = new Set([...FUNCTION_OPTIONS, 'alpha', 'constant']);
const REPLACE: BlendFunction = { equation: 'add', source: 'one', destination: 'zero' };

function functionOf(what: string, options: Partial<BlendFunction>, defaults: BlendFunction): BlendFunction {
  const { equation = defaults.equation, source = defaults.source, destination = defaults.destination } = options;
  return {
    equation: oneOf(`${what}.equation`, equation, BLEND_EQUATIONS),
    source: oneOf(`${what}.source`, source, BLEND_FACTORS),
    destination: oneOf(`${what}.destination`, destination, BLEND_FACTORS),
  };
}

function settle(options: BlendOptions): BlendState {
  checkOptions('blend', options, OPTIONS);
  const { alpha = {}, constant = [0, 0, 0, 0] } = options;
  checkOptions('blend.alpha', alpha, FUNCTION_OPTIONS);
  const color = functionOf('blend', options, REPLACE);
  const numbers = fourNumbers('blend.constant', constant);
  for (const number of numbers) finite('each of blend.constant', number);
  return { color, alpha: functionOf('blend.alpha', alpha, color), constant: numbers };
}

const PRESETS = {
  none: undefined,
  alpha: settle({ source: 'source-alpha', destination: 'one-minus-source-alpha', alpha: { source: 'one' } }),
  premultiplied: settle({ destination: 'one-minus-source-alpha' }),
  additive: settle({ source: 'source-alpha', destination: 'one', alpha: { source: 'one' } }),
};
const PRESET_NAMES = Object.keys(PRESETS) as (keyof typeof PRESETS)[];

/** Whether it is one of the named ones, whose layers can be merged where there are too many to keep. */
export const canBeSorted = (blend: BlendState | undefined): boolean =>
  blend !== undefined && Object.values(PRESETS).includes(blend);

export function blendStateOf(blend: Blend): BlendState | undefined {
  return typeof blend === 'object' && blend !== null ? settle(blend) : PRESETS[oneOf('blend', blend, PRESET_NAMES)];
}
