const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** Which of `count` points is the nth of at most `samples`. The stride is irrational, since scans come in rows. */
export function sampledPoint(nth: number, samples: number, count: number): number {
  return count > samples ? Math.floor(((nth * GOLDEN_RATIO) % 1) * count) : nth;
}
