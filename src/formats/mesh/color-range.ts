/** Whether colours given as floats run to 1 or to 255. Some overshoot 1, so the kind of value that is more common decides. */
export function whiteOfFloats(channels: readonly (Float32Array | Float64Array)[]): number {
  let lead = 0;
  for (const values of channels) {
    for (let at = 0; at < values.length; at++) {
      if (values[at] >= 2) lead++;
      else if (values[at] % 1 > 0) lead--;
    }
  }
  return lead > 0 ? 255 : 1;
}
