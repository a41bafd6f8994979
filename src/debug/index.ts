// The `rastra/debug` entry.
//
//   history.ts  listens to a frame as it is drawn, and draws it again for one pixel on the TypeScript back end
//   pixel.ts    holds that pixel's samples
//   traced.ts   rebuilds a program so that it reports its values
//   idle.ts     feeds the lines of that build which the real program drops
//   probe.ts    follows each fragment through the rasterizer
//   sorted.ts   puts the fragments of sorted draws in the order that they are blended in

export { type PixelHistoryOptions, pixelHistory } from './history.js';
export type { Assignment, FragmentRecord, LastAssignment, Outcome, PixelHistory, PixelState } from './types.js';
