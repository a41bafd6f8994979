// Chooses a palette by variance-based splitting (Wan, Prusinkiewicz and Wong, 1990): the box of colours whose cut takes
// most off the squared error is cut, until there are enough boxes. Each box's mean is an entry.

interface Box {
  /** Packed, with red lowest. A colour is there once for each sample that has it. */
  colors: Int32Array;
  mean: number[];
  /** The best cut leaves the colours whose `channel` is at most `level` on one side. With one colour, `gain` is 0. */
  cut: { gain: number; channel: number; level: number };
}

/** Gives at most `size` colours as [red, green, blue], for at least one RGBA sample. Alpha is ignored. */
export function quantize(samples: Uint8Array, size: number): number[][] {
  const pack = (at: number) => samples[at] | (samples[at + 1] << 8) | (samples[at + 2] << 16);
  const boxes = [boxOf(Int32Array.from({ length: samples.length / 4 }, (_, i) => pack(4 * i)))];
  while (boxes.length < size) {
    const box = boxes.reduce((best, other) => (other.cut.gain > best.cut.gain ? other : best));
    const { gain, channel, level } = box.cut;
    if (gain === 0) break;
    const low = box.colors.filter((color) => levelOf(color, channel) <= level);
    const high = box.colors.filter((color) => levelOf(color, channel) > level);
    boxes.splice(boxes.indexOf(box), 1, boxOf(low), boxOf(high));
  }
  return boxes.map(({ mean }) => mean.map(Math.round));
}

function levelOf(color: number, channel: number): number {
  return (color >> (8 * channel)) & 255;
}

function boxOf(colors: Int32Array): Box {
  const total = [0, 0, 0];
  for (const color of colors) for (let channel = 0; channel < 3; channel++) total[channel] += levelOf(color, channel);
  const mean = total.map((sum) => sum / colors.length);
  const cuts = [0, 1, 2].map((channel) => bestCut(colors, mean, channel));
  return { colors, mean, cut: cuts.reduce((best, other) => (other.gain > best.gain ? other : best)) };
}

function bestCut(colors: Int32Array, mean: number[], channel: number): Box['cut'] {
  // For each level of the channel: the sums of red, green and blue, and the number of colours.
  const sums = new Int32Array(4 * 256);
  for (const color of colors) {
    const at = 4 * levelOf(color, channel);
    for (let other = 0; other < 3; other++) sums[at + other] += levelOf(color, other);
    sums[at + 3]++;
  }
  const best = { gain: 0, channel, level: 0 };
  const low = [0, 0, 0];
  for (let level = 0, count = sums[3]; count < colors.length; count += sums[4 * ++level + 3]) {
    if (sums[4 * level + 3] === 0) continue;
    let offset = 0;
    for (let other = 0; other < 3; other++) {
      low[other] += sums[4 * level + other];
      offset += (low[other] - count * mean[other]) ** 2;
    }
    // The variance between the two sides, which is what the error within them loses.
    const gain = (offset * colors.length) / (count * (colors.length - count));
    if (gain > best.gain) Object.assign(best, { gain, level });
  }
  return best;
}
