// Coverage by its definition, in exact integers. Coordinates are in 1/256 pixel, y down.

/** For four samples: (3,1) (7,3) (1,5) (5,7) eighths of a pixel with y up. */
export const SAMPLE_OFFSETS = {
  1: [[128, 128]],
  4: [
    [96, 224],
    [224, 160],
    [32, 96],
    [160, 32],
  ],
};

/** Twice the area; positive if the corners run clockwise as seen. */
export function signedArea([[ax, ay], [bx, by], [cx, cy]]) {
  return BigInt(bx - ax) * BigInt(cy - ay) - BigInt(by - ay) * BigInt(cx - ax);
}

/** Returns a test of whether a point belongs to a triangle under the top-left rule. */
export function coverageOf(triangle) {
  const area = signedArea(triangle);
  if (area === 0n) return () => false;
  const corners = area > 0n ? triangle : triangle.toReversed();
  const edges = corners.map((from, i) => [from, corners[(i + 1) % 3]]);
  return (x, y) =>
    edges.every(([from, to]) => {
      const side = signedArea([from, to, [x, y]]);
      const isTop = from[1] === to[1] && to[0] > from[0];
      const isLeft = to[1] < from[1];
      return side > 0n || (side === 0n && (isTop || isLeft));
    });
}

/** The indices, among all of a frame's samples, of those that a triangle covers. */
export function coveredSamples(triangle, { width, height, samples }) {
  const covers = coverageOf(triangle);
  const span = (axis, size) => {
    const values = triangle.map((corner) => corner[axis] >> 8);
    return [Math.max(0, Math.min(...values)), Math.min(size - 1, Math.max(...values))];
  };
  const [left, right] = span(0, width);
  const [top, bottom] = span(1, height);
  const covered = [];
  for (let y = top; y <= bottom; y++) {
    for (let x = left; x <= right; x++) {
      for (const [sample, [dx, dy]] of SAMPLE_OFFSETS[samples].entries()) {
        if (covers(256 * x + dx, 256 * y + dy)) covered.push((y * width + x) * samples + sample);
      }
    }
  }
  return covered;
}
