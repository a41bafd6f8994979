/** A zip file starts with an entry, or if it is empty or split with another record. */
export const isZip = ([p, k, a, b]: Uint8Array): boolean =>
  p === 0x50 && k === 0x4b && [3, 5, 7].includes(a) && b === a + 1;

export const isGzip = ([a, b, method]: Uint8Array): boolean => a === 0x1f && b === 0x8b && method === 8;
