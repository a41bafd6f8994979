// Types that stand for compile-time choices. A generic function is compiled once for each, with no branch left in it.

export type OneSample = u8;
export type FourSamples = u32;

export function samples<Samples>(): i32 {
  return sizeof<Samples>() as i32;
}

export function isMultisampled<Samples>(): bool {
  return sizeof<Samples>() > 1;
}

/** The depth state of Path.Opaque. */
export type PlainDepth = u8;
export type AnyDepth = u32;

export function isPlain<Depth>(): bool {
  return sizeof<Depth>() === 1;
}
