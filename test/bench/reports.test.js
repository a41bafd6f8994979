import { describe, expect, it } from 'vitest';
import { drawChart } from '../../bench/chart.js';
import { attribute } from '../../bench/stages/attribute.js';

/** A V8 profile from a tree of `[functionName, hitCount, ...children]`. Names that start with $ are WebAssembly. */
function profileOf(tree) {
  const nodes = [];
  const add = ([functionName, hitCount, ...children]) => {
    const callFrame = { functionName, url: functionName.startsWith('$') ? 'wasm://wasm/1' : '' };
    const node = { id: nodes.length, callFrame, hitCount };
    nodes.push(node);
    node.children = children.map(add);
    return node.id;
  };
  add(tree);
  return { nodes };
}

describe('the stages of a profile', () => {
  it('gives each sample of a frame to one step, and names what it does not know', () => {
    const vertices = ['$assembly/geometry/transform/shadeVertices', 5, ['$main', 5]];
    const shader = ['$main', 20, ['$assembly/texture/sample/sampleColor', 20, ['$assembly/simd/lanes/min3', 10]]];
    const tiles = ['$assembly/raster/draw-tile/drawTile', 10, shader, ['$assembly/raster/novel/draw', 10]];
    const frames = ['timeFrames', 0, ['draw', 8], ['readPixels', 10, ['run', 2, vertices, tiles]]];
    const { shares, serial, unknown } = attribute(profileOf(['(root)', 0, ['post', 500], frames]));
    expect(shares).toMatchObject({ record: 0.1, vertices: 0.1, shader: 0.2, texture: 0.3, unknown: 0.1 });
    expect(serial).toBeCloseTo(0.2);
    expect(unknown).toEqual(['assembly/raster/novel/draw']);
  });
});

describe('the chart', () => {
  const groups = { yardstick: { names: ['fill', 'blend'], geometricMean: { ratio: 4 } } };
  const runs = [{ threads: 1, workloads: { fill: { ratio: 8 }, blend: { ratio: 2 } }, groups }];
  const peers = [{ title: 'llvmpipe' }, { title: 'SwiftShader' }];

  it('draws bars in proportion to the ratios', () => {
    const svg = drawChart(runs, peers);
    const [_legend, ...bars] = [...svg.matchAll(/<rect [^>]*width="([\d.]+)"/g)].map((match) => Number(match[1]));
    expect(bars.map((width) => width / bars[1])).toEqual([4, 1, 2]);
  });

  it('names only the peers that ran', () => {
    expect(drawChart(runs, peers)).toContain('a multiple of the faster of llvmpipe and SwiftShader</title>');
    expect(drawChart(runs, peers.slice(1))).toContain('a multiple of SwiftShader</title>');
  });
});
