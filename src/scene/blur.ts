/** A line of a picture: `count` numbers, `stride` apart from `first` on. */
export interface Line {
  first: number;
  stride: number;
  count: number;
}

/** Blurs a line in place by about a bell curve of `deviation` steps: three running means. Its ends join, or repeat. */
export function blurLine(data: Float32Array, { first, stride, count }: Line, deviation: number, joined: boolean): void {
  const radius = Math.min(Math.round(Math.sqrt(deviation * deviation + 0.25) - 0.5), (count - 1) >> 1);
  if (radius === 0) return;
  const width = 2 * radius + 1;
  const sums = new Float64Array(count + width);
  for (let round = 0; round < 3; round++) {
    for (let at = -radius; at < count + radius; at++) {
      const inside = joined ? (at + count) % count : Math.min(Math.max(at, 0), count - 1);
      sums[at + radius + 1] = sums[at + radius] + data[first + inside * stride];
    }
    for (let at = 0; at < count; at++) data[first + at * stride] = (sums[at + width] - sums[at]) / width;
  }
}
