// Shares out the samples of a V8 CPU profile among the steps of a frame.
import { HOST_STEPS, JOBS, TILE_STEPS } from './sources.js';

const tileSteps = Object.keys(TILE_STEPS).filter((step) => step !== 'caller');
export const STEPS = ['record', 'vertices', 'bins', ...tileSteps, 'unknown', 'read-back'];

const SOURCES = Object.entries(TILE_STEPS)
  .flatMap(([step, sources]) => sources.map((source) => ({ source, step })))
  .sort((a, b) => b.source.length - a.source.length);

const lookUp = (table, name) => (Object.hasOwn(table, name) ? table[name] : undefined);

/** Where a function's own time goes, as `{ job, step }`, given where its caller's does. */
function place({ functionName, url }, caller, unknown) {
  const path = /assembly\/([^<@]+)/.exec(functionName)?.[1];
  const name = path?.split('/').at(-1);
  const job = caller.job ?? (lookUp(JOBS, name) && name);
  if (!job) {
    if (functionName === '(garbage collector)') return { step: 'record' };
    const isInFrame = caller.step || functionName === 'timeFrames';
    return { step: isInFrame ? (lookUp(HOST_STEPS, functionName) ?? caller.step) : undefined };
  }
  if (job !== 'drawTile') return { job, step: JOBS[job] };
  // WebAssembly that is not the kernel's is a compiled shader.
  if (!path) return { job, step: url.startsWith('wasm:') && !functionName.includes('~lib') ? 'shader' : caller.step };
  const step = SOURCES.find(({ source }) => `${path}/`.startsWith(`${source}/`))?.step ?? 'unknown';
  if (step === 'unknown') unknown.add(`assembly/${path}`);
  return { job, step: step === 'caller' ? caller.step : step };
}

/** Each step's share of the frames, the share outside the three jobs, and the functions that sources.js lacks. */
export function attribute({ nodes }) {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const hits = Object.fromEntries(STEPS.map((step) => [step, 0]));
  const unknown = new Set();
  const visit = ({ callFrame, hitCount = 0, children = [] }, caller) => {
    const here = place(callFrame, caller, unknown);
    if (here.step) hits[here.step] += hitCount;
    for (const id of children) visit(byId.get(id), here);
  };
  visit(nodes[0], {});
  const total = Object.values(hits).reduce((sum, count) => sum + count);
  const shares = Object.fromEntries(STEPS.map((step) => [step, hits[step] / total]));
  return { shares, serial: shares.record + shares['read-back'], unknown: [...unknown] };
}
