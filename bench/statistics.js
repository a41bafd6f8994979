export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export function geometricMean(values) {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** The peak signal-to-noise ratio of two images over red, green and blue, in decibels. Infinite if they are equal. */
export function psnr(a, b) {
  if (a.width !== b.width || a.height !== b.height) throw new Error('the images differ in size');
  let squares = 0;
  for (let i = 0; i < a.data.length; i++) {
    if (i % 4 !== 3) squares += (a.data[i] - b.data[i]) ** 2;
  }
  return 10 * Math.log10((255 ** 2 * 3 * a.width * a.height) / squares);
}
