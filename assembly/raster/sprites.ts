// Stands in for a blended shader that is one lookup times a tint, in triangles with no perspective and an even tint.
// Texture coordinates are then integers that step evenly, and colours never leave 16-bit lanes.

import { ROW_COLOR } from '../../src/core/shader-abi';
import { SUBPIXELS, Triangle, Vertex } from '../geometry/primitives';
import { row, Scratch } from '../scratch';
import {
  firstLane,
  firsts,
  floats,
  ints,
  loadPairs,
  lowBytes,
  oddBytes,
  rounded,
  seconds,
  spread0,
  spread1,
  spread2,
  spread3,
  zipLow,
} from '../simd/lanes';
import { addressOf, Slice, structAt } from '../simd/slice';
import { Draw, MapChoice, TintedLookup } from '../state';
import { TILE_SHIFT, TILE_SIZE } from '../surface';
import { Texture, Wrap } from '../texture/texture';
import { Entries, idOf, pixelOf, quadsOf, triangleOf } from './fragments';
import { Tile } from './tile';

/** One texel in a position. Only positions inside the triangle need to be right; others may overflow. */
const TEXEL: f64 = 65536;
/** In texels. A sample may be covered a pixel's step away from the centre, and the two must stay under 2¹⁵ together. */
const MAX_REACH: f64 = 16384;
const MAX_STEP: f64 = 4096;

// Variants for a map that repeats along either axis, and for one that does not.
type Repeating = u8;
type Clamping = u16;

/** One triangle in one tile. */
@unmanaged
export class Sprite {
  /** Positions across and down the map, in the tile's first quad. */
  firstU: v128;
  firstV: v128;
  /** The lanes are u per column, v per column, u per row and v per row. */
  steps: v128;
  /** The tint, in 16-bit lanes, with 256 for 1. */
  redBlue: v128;
  greenAlpha: v128;
  texture: Texture;
}

/** Where a quad lies in the map. */
@unmanaged
export class Place {
  /** The address of each lane's upper left texel. */
  texels: v128;
  /** From there, across and down, in 16 bits each. */
  fractions: v128;
}

/**
 * Leaves the colours of the queued triangles that it can shade in ROW_COLOR, and tells whether that was all of them.
 * With `givesUp` it stops at the first that it cannot.
 */
export function shadeSprites(tile: Tile, draw: Draw, givesUp: bool): bool {
  const runs = Scratch.queuedRuns;
  const sprite = Scratch.sprite;
  let colors = row(ROW_COLOR);
  Scratch.heartbeat[0] = Scratch.heartbeat[0] + 1;
  for (let first = 0, last = 0, count = tile.queuedRuns; first < count; first = last) {
    const id = idOf(runs[first]);
    let quads = 0;
    for (; last < count && idOf(runs[last]) === id; last++) quads += quadsOf(runs[last]);
    if (setUp(sprite, tile, draw, triangleOf(id))) {
      const repeats = sprite.texture.wrapS === Wrap.Repeat || sprite.texture.wrapT === Wrap.Repeat;
      const own = runs.from(first);
      const end = repeats
        ? placeQuads<Repeating>(sprite, own, last - first)
        : placeQuads<Clamping>(sprite, own, last - first);
      shadePlaces(sprite, end, colors);
    } else if (givesUp) return false;
    colors = colors.from(quads);
  }
  return true;
}

function slotOf(vertex: Vertex, slot: i32): f32 {
  return load<f32>(vertex.slotAddress(slot));
}

/** A slot of -1 gives 1. */
function tintAt(vertex: Vertex, slots: v128): v128 {
  const values = f32x4(
    slotOf(vertex, i32x4.extract_lane(slots, 0)),
    slotOf(vertex, i32x4.extract_lane(slots, 1)),
    slotOf(vertex, i32x4.extract_lane(slots, 2)),
    slotOf(vertex, i32x4.extract_lane(slots, 3)),
  );
  return v128.bitselect(floats(1), values, i32x4.lt_s(slots, ints(0)));
}

function positionAt(vertex: Vertex, size: v128): v128 {
  return f64x2.mul(f64x2.promote_low_f32x4(v128.load64_zero(vertex.slotAddress(0))), size);
}

function times(pair: v128, factor: f64): v128 {
  return f64x2.mul(pair, f64x2.splat(factor));
}

function isWithin(pair: v128, texels: f64): v128 {
  return f64x2.le(f64x2.abs(pair), f64x2.splat(texels * TEXEL));
}

/** Adding 1.5 × 2⁵² rounds each half to an integer, which is left in its low bits. */
function toWords(pair: v128): v128 {
  return f64x2.add(pair, f64x2.splat(6755399441055744));
}

/** Tells whether the triangle is a sprite. */
function setUp(sprite: Sprite, tile: Tile, draw: Draw, triangle: Triangle): bool {
  const lookup = draw.tintedLookup;
  const flatStart = draw.program.flatStart;
  const a = triangle.a;
  const b = triangle.b;
  const c = triangle.c;
  if (a.inverseW !== b.inverseW || a.inverseW !== c.inverseW) return false;

  let choice = changetype<MapChoice>(addressOf(lookup) + offsetof<TintedLookup>());
  const selector = lookup.selector;
  if (selector >= 0) {
    const id = slotOf(c, selector);
    const varies = selector < flatStart && (id !== slotOf(a, selector) || id !== slotOf(b, selector));
    if (varies || !(id < Infinity)) return false;
    while (id >= choice.below) choice = structAt<MapChoice>(addressOf(choice), 1);
  }
  if (!choice.texture) return false;
  const texture = changetype<Texture>(choice.texture);

  const slots = lookup.slots;
  const varying = tintAt(c, slots);
  const differences = v128.or(v128.xor(varying, tintAt(a, slots)), v128.xor(varying, tintAt(b, slots)));
  if (v128.any_true(v128.and(differences, i32x4.lt_s(slots, ints(flatStart))))) return false;
  const tint = f32x4.mul(varying, lookup.factors);
  if (!i32x4.all_true(v128.and(f32x4.ge(tint, floats(0)), f32x4.le(tint, floats(1))))) return false;

  const size = times(f64x2(f64(texture.width), f64(texture.height)), TEXEL);
  const atA = positionAt(a, size);
  const atB = positionAt(b, size);
  const atC = positionAt(c, size);
  const toB = f64x2.sub(atB, atA);
  const toC = f64x2.sub(atC, atA);
  const abX = f64(b.x - a.x);
  const abY = f64(b.y - a.y);
  const acX = f64(c.x - a.x);
  const acY = f64(c.y - a.y);
  const scale = f64(SUBPIXELS) / (abX * acY - abY * acX);
  const stepX = times(f64x2.sub(times(toB, acY), times(toC, abY)), scale);
  const stepY = times(f64x2.sub(times(toC, abX), times(toB, acX)), scale);
  const reaches = v128.and(isWithin(atA, MAX_REACH), v128.and(isWithin(atB, MAX_REACH), isWithin(atC, MAX_REACH)));
  if (!i32x4.all_true(v128.and(reaches, v128.and(isWithin(stepX, MAX_STEP), isWithin(stepY, MAX_STEP))))) return false;

  const alongX = times(stepX, f64(tile.x) + 0.5 - f64(a.x) / SUBPIXELS);
  const alongY = times(stepY, f64(tile.y) + 0.5 - f64(a.y) / SUBPIXELS);
  // Filtering measures from the texels' centres, and rounds to 1/256 texel.
  const shift = f64x2.splat(texture.magnifyNearest ? 0 : TEXEL / 512 - TEXEL / 2);
  const origin = toWords(f64x2.add(f64x2.add(atA, shift), f64x2.add(alongX, alongY)));
  const steps = firsts(toWords(stepX), toWords(stepY));
  sprite.firstU = inQuad(spread0(origin), spread0(steps), spread2(steps));
  sprite.firstV = inQuad(spread2(origin), spread1(steps), spread3(steps));
  sprite.steps = steps;
  const shorts = rounded(f32x4.mul(tint, floats(256)));
  sprite.redBlue = v128.or(spread0(shorts), i32x4.shl(spread2(shorts), 16));
  sprite.greenAlpha = v128.or(spread1(shorts), i32x4.shl(spread3(shorts), 16));
  sprite.texture = texture;
  return true;
}

/** The bits of a position that count. A map that repeats has a size that is a power of two. */
function wrapMask(wrap: Wrap, size: i32): v128 {
  return ints(wrap === Wrap.Repeat ? (size << 16) - 1 : -1);
}

function lastPosition(wrap: Wrap, size: i32): v128 {
  return ints(wrap === Wrap.Repeat ? i32.MAX_VALUE : (size - 1) << 16);
}

function inMap<Wraps>(positions: v128, mask: v128, last: v128): v128 {
  const wrapped = sizeof<Wraps>() === sizeof<Repeating>() ? v128.and(positions, mask) : positions;
  return i32x4.min_s(i32x4.max_s(wrapped, ints(0)), last);
}

/** Each lane's position in a quad, from that of its first. */
function inQuad(first: v128, stepX: v128, stepY: v128): v128 {
  return i32x4.add(first, i32x4.add(zipLow(ints(0), stepX), v128.and(stepY, i32x4(0, 0, -1, -1))));
}

function rowBytesOf(texture: Texture): i32 {
  return 4 * (texture.width + 2);
}

/** Fills a Place for each quad, and gives the address after the last. */
function placeQuads<Wraps>(sprite: Sprite, runs: Entries, count: i32): usize {
  const texture = sprite.texture;
  const rowBytes = rowBytesOf(texture);
  const firstTexel = ints(i32(texture.texels) + rowBytes + 4);
  const maskU = wrapMask(texture.wrapS, texture.width);
  const maskV = wrapMask(texture.wrapT, texture.height);
  const lastU = lastPosition(texture.wrapS, texture.width);
  const lastV = lastPosition(texture.wrapT, texture.height);
  const firstU = sprite.firstU;
  const firstV = sprite.firstV;
  const steps = sprite.steps;
  const twoSteps = i32x4.add(steps, steps);

  let next = Scratch.spritePlaces;
  let i = 0;
  do {
    const run = runs[i];
    // It starts a quad early: V8 keeps a step's size out of the loop only if the step comes first.
    const column = (pixelOf(run) & (TILE_SIZE - 1)) - 2;
    const line = pixelOf(run) >> TILE_SHIFT;
    let u = i32x4.add(firstU, ints(column * firstLane(steps) + line * i32x4.extract_lane(steps, 2)));
    let v = i32x4.add(firstV, ints(column * i32x4.extract_lane(steps, 1) + line * i32x4.extract_lane(steps, 3)));
    const end = next + offsetof<Place>() * quadsOf(run);
    do {
      u = i32x4.add(u, spread0(twoSteps));
      v = i32x4.add(v, spread1(twoSteps));
      const x = inMap<Wraps>(u, maskU, lastU);
      const y = inMap<Wraps>(v, maskV, lastV);
      const place = changetype<Place>(next);
      place.fractions = v128.shuffle<u16>(x, y, 0, 8, 2, 10, 4, 12, 6, 14);
      const inFirstRow = i32x4.add(firstTexel, i32x4.shl(i32x4.shr_u(x, 16), 2));
      place.texels = i32x4.add(inFirstRow, i32x4.mul(i32x4.shr_u(y, 16), ints(rowBytes)));
      next += offsetof<Place>();
    } while (next < end);
  } while (++i < count);
  return next;
}

/** Adds a product to a sum, in 16-bit lanes. */
function plusProduct(sum: v128, values: v128, weights: v128): v128 {
  return i16x8.add(sum, i16x8.mul(values, weights));
}

/** Filters as texture/filter-integers.ts does, and then tints. */
function shadePlaces(sprite: Sprite, end: usize, colors: Slice<v128>): void {
  const texture = sprite.texture;
  const rowBytes = rowBytesOf(texture);
  // For swizzles: the high byte of a fraction, in both halves of its lane.
  const none = ints(-texture.magnifyNearest);
  const across = v128.or(i8x16(1, -1, 1, -1, 5, -1, 5, -1, 9, -1, 9, -1, 13, -1, 13, -1), none);
  const down = v128.or(i8x16(3, -1, 3, -1, 7, -1, 7, -1, 11, -1, 11, -1, 15, -1, 15, -1), none);
  const redBlue = sprite.redBlue;
  const greenAlpha = sprite.greenAlpha;

  let next = Scratch.spritePlaces;
  let i = 0;
  do {
    const fractions = changetype<Place>(next).fractions;
    const texels01 = load<u64>(next);
    const texels23 = load<u64>(next, 8);
    const upper01 = loadPairs(usize(texels01), usize(texels01 >> 32));
    const upper23 = loadPairs(usize(texels23), usize(texels23 >> 32));
    const lower01 = loadPairs(usize(texels01) + rowBytes, usize(texels01 >> 32) + rowBytes);
    const lower23 = loadPairs(usize(texels23) + rowBytes, usize(texels23 >> 32) + rowBytes);
    const a = firsts(upper01, upper23);
    const b = seconds(upper01, upper23);
    const c = firsts(lower01, lower23);
    const d = seconds(lower01, lower23);

    const right = i8x16.swizzle(fractions, across);
    const below = i8x16.swizzle(fractions, down);
    const ofD = i16x8.q15mulr_sat_s(i16x8.shl(right, 7), below);
    const ofC = i16x8.sub(below, ofD);
    const ofB = i16x8.sub(right, ofD);
    const ofA = i16x8.sub(i16x8.sub(i16x8.splat(256), right), ofC);
    let odd = plusProduct(i16x8.mul(oddBytes(a), ofA), oddBytes(b), ofB);
    odd = plusProduct(plusProduct(odd, oddBytes(c), ofC), oddBytes(d), ofD);
    // Two bytes are weighed as one number, and the odd one's part is taken off again.
    const both = plusProduct(plusProduct(plusProduct(i16x8.mul(a, ofA), b, ofB), c, ofC), d, ofD);
    const even = i16x8.sub(both, i16x8.mul(odd, i16x8.splat(256)));
    colors[i++] = lowBytes(
      i16x8.q15mulr_sat_s(i16x8.shr_u(even, 1), redBlue),
      i16x8.q15mulr_sat_s(i16x8.shr_u(odd, 1), greenAlpha),
    );
    next += offsetof<Place>();
  } while (next < end);
}
