// Times rastra's frames. Runs in Node and browsers.

export const WARM_UP_FRAMES = 3;

/** V8 optimises hot code on background threads, which under pinning must share the one core with the frames. */
const WARM_UP_MS = 1500;

export async function warmUp(drawFrame) {
  const warm = performance.now() + WARM_UP_MS;
  for (let frame = 0; frame < WARM_UP_FRAMES || performance.now() < warm; frame++) {
    drawFrame();
    // A page's workers start only while its event loop runs.
    await new Promise((resolve) => setTimeout(resolve));
  }
}

/** The milliseconds of each frame, and the last one's picture. */
export function timeFrames(drawFrame, frames) {
  const times = [];
  let image;
  while (times.length < frames) {
    const start = performance.now();
    image = drawFrame();
    times.push(performance.now() - start);
  }
  return { times, image };
}
