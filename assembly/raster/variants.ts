// Types that stand for compile-time choices. A generic function is compiled once for each, with no branch left in it.

export type OneSample = u8;
export type FourSamples = u32;

export function samples<Samples>(): i32 {
  return sizeof<Samples>() as i32;
}

export function isMultisampled<Samples>(): bool {
  return sizeof<Samples>() > 1;
}

// What becomes of a covered sample: one for each Path.
export type LessDepth = u8;
export type LessEqualDepth = u16;
export type AnyDepth = u32;
export type StencilAndDepth = u64;
export type QueuedDepth = v128;
/** Only in the forward path's queue: a draw that needs no depths, and tests no stencil early. */
export type Untested = u8;

export function isUntested<Depth>(): bool {
  return sizeof<Depth>() === sizeof<Untested>();
}

/** Whether depth and colour are sure to be written, with no offset. */
export function isPlain<Depth>(): bool {
  return sizeof<Depth>() <= sizeof<LessEqualDepth>();
}

export function passesEqual<Depth>(): bool {
  return sizeof<Depth>() === sizeof<LessEqualDepth>();
}

export function hasStencil<Depth>(): bool {
  return sizeof<Depth>() === sizeof<StencilAndDepth>();
}

export function isQueued<Depth>(): bool {
  return sizeof<Depth>() === sizeof<QueuedDepth>();
}
