// The `rastra/debug` entry.
//
//   history.ts  listens to a frame as it is drawn, and draws it again for one pixel on the TypeScript back end
//   mirror.ts   gives that back end the draw's resources
//   traced.ts   rebuilds a program so that it reports its values
//   probe.ts    follows each fragment through the rasterizer

export { type PixelHistoryOptions, pixelHistory } from './history.js';
export type { Assignment, FragmentRecord, Outcome, PixelHistory, PixelState } from './types.js';
