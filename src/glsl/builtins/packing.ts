// Two floats in one uint, the first in the low half.

import type { Maths } from '../ir/maths.js';
import type { Value } from '../ir/types.js';
import { generic, type Overloads } from './signature.js';

/** A float has 13 more mantissa bits than a half, and an exponent bias larger by 112. */
const EXTRA_MANTISSA_BITS = 13;
const BIAS_DIFFERENCE = 112 << 23;
const HALF_SIGN = 0x8000;
const HALF_INFINITY = 0x7c00;
const HALF_NAN = 0x7e00;
const HALF_SMALLEST_NORMAL = 0x400;
const FLOAT_INFINITY = 0x7f800000;

function toHalf(m: Maths, x: Value): Value {
  const magnitude = m.op('abs', x);
  const rebiased = m.intOp('isub', m.op('floatBits', magnitude), BIAS_DIFFERENCE);
  const odd = m.intOp('iand', m.intOp('ushr', rebiased, EXTRA_MANTISSA_BITS), 1);
  const roundedToEven = m.op('iadd', m.intOp('iadd', rebiased, 0xfff), odd);
  const normal = m.intOp('imin', m.intOp('ushr', roundedToEven, EXTRA_MANTISSA_BITS), HALF_INFINITY);
  const finite = m.select(m.less(magnitude, 2 ** -14), quantise(m, magnitude, 2 ** 24), normal);
  const sign = m.intOp('iand', m.intOp('ushr', m.op('floatBits', x), 16), HALF_SIGN);
  return m.op('ior', sign, m.intOp('select', m.op('ne', x, x), HALF_NAN, finite));
}

function fromHalf(m: Maths, half: Value): Value {
  const magnitude = m.intOp('iand', half, HALF_SIGN - 1);
  const widened = m.intOp('shl', magnitude, EXTRA_MANTISSA_BITS);
  const subnormal = m.op('floatBits', m.mul(m.op('intToFloat', magnitude), 2 ** -24));
  const normal = m.intOp('iadd', widened, BIAS_DIFFERENCE);
  const finite = m.select(m.intOp('ilt', magnitude, HALF_SMALLEST_NORMAL), subnormal, normal);
  const bits = m.select(m.intOp('ilt', magnitude, HALF_INFINITY), finite, m.intOp('ior', widened, FLOAT_INFINITY));
  return m.op('bitsToFloat', m.op('ior', bits, m.intOp('shl', m.intOp('iand', half, HALF_SIGN), 16)));
}

function quantise(m: Maths, x: Value, steps: number): Value {
  return m.op('floatToInt', m.op('round', m.mul(x, steps)));
}

function pack(encode: (m: Maths, x: Value) => Value): Overloads {
  return generic('uint(vec2)', (m, [[low, high]]) => [
    m.op('ior', m.intOp('iand', encode(m, low), 0xffff), m.intOp('shl', encode(m, high), 16)),
  ]);
}

/** `shift` widens each half: with its sign, or with zeros. */
function unpack(shift: 'ishr' | 'ushr', decode: (m: Maths, half: Value) => Value): Overloads {
  return generic(
    'vec2(uint)',
    (m, [[both]]) => [m.intOp('shl', both, 16), both].map((inHighHalf) => decode(m, m.intOp(shift, inHighHalf, 16))),
    ['uint'],
  );
}

export const PACKING: Record<string, Overloads> = {
  packSnorm2x16: pack((m, x) => quantise(m, m.clamp(x, -1, 1), 32767)),
  packUnorm2x16: pack((m, x) => quantise(m, m.clamp(x, 0, 1), 65535)),
  packHalf2x16: pack(toHalf),
  unpackSnorm2x16: unpack('ishr', (m, half) => m.op('max', m.div(m.op('intToFloat', half), 32767), -1)),
  unpackUnorm2x16: unpack('ushr', (m, half) => m.div(m.op('intToFloat', half), 65535)),
  unpackHalf2x16: unpack('ushr', fromHalf),
};
