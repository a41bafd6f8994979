// A tile's buffers: where each comes from, how it is cleared, and where it goes afterwards.
//
// A tiled surface is drawn where it lies. One that is stored in rows is loaded into the thread's scratch, unless it is
// cleared or about to be painted over, and stored back.

import { Scratch, TILE_BUFFER_BYTES } from '../scratch';
import { firstLane, rotateLanes } from '../simd/lanes';
import { addressOf, fillVectors, structAt } from '../simd/slice';
import { ATTACHMENTS, Attachment, DEPTH_ATTACHMENT, Draw, Fill, Pass, STENCIL_ATTACHMENT } from '../state';
import { Surface, TILE_SIZE } from '../surface';
import { resolveRun } from '../texture/resolve';
import { pixelAt, Tile } from './tile';

export function attachmentOf(pass: Pass, index: i32): Attachment {
  return structAt<Attachment>(pass.attachments, index);
}

function clearsNow(pass: Pass, attachment: Attachment): bool {
  return (attachment.clears & pass.isFirstRound) !== 0;
}

/** `hasDraws` tells whether anything was binned for the tile. If not, it is only cleared and resolved. */
export function loadTile(tile: Tile, hasDraws: bool, needsColors: bool): void {
  const pass = tile.pass;
  for (let index = 0; index < ATTACHMENTS; index++) {
    const attachment = attachmentOf(pass, index);
    const surface = attachment.surface;
    // With no depth surface, draws test against this one's leftovers, by a test that every depth passes.
    let buffer = Scratch.loadedTiles + index * TILE_BUFFER_BYTES;
    if (addressOf(surface)) {
      if (surface.isTiled) buffer = surface.pixelAt(tile.x, tile.y);
      const isNeeded = needsColors || index >= DEPTH_ATTACHMENT;
      if (isNeeded && clearsNow(pass, attachment))
        fillVectors(buffer, (TILE_SIZE * tile.height * surface.pixelBytes) >> 4, attachment.clearValue);
      else if (isNeeded && hasDraws && !surface.isTiled) copyRows(tile, surface, buffer, false);
    }
    Scratch.buffers[index] = buffer;
  }
  tile.color = Scratch.buffers[0];
  tile.depth = Scratch.buffers[DEPTH_ATTACHMENT];
  tile.stencil = Scratch.buffers[STENCIL_ATTACHMENT];
  const depth = attachmentOf(pass, DEPTH_ATTACHMENT);
  tile.farthest = clearsNow(pass, depth) ? f32x4.extract_lane(depth.clearValue, 0) : Infinity;
}

export function storeTile(tile: Tile, hasDraws: bool): void {
  const pass = tile.pass;
  for (let index = 0; index < ATTACHMENTS; index++) {
    const attachment = attachmentOf(pass, index);
    const surface = attachment.surface;
    if (!addressOf(surface)) continue;
    const hasChanged = clearsNow(pass, attachment) || (hasDraws && attachment.isWritten !== 0);
    if (hasChanged && !surface.isTiled) copyRows(tile, surface, Scratch.buffers[index], true);
    if (pass.isLastRound && addressOf(attachment.resolved))
      resolveTile(tile, Scratch.buffers[index], attachment.resolved);
  }
}

/** `buffer` and `resolved` have one format. */
function resolveTile(tile: Tile, buffer: usize, resolved: Surface): void {
  for (let y = 0; y < tile.height; y++) {
    const samples = buffer + y * TILE_SIZE * 4 * resolved.pixelBytes;
    resolveRun(resolved.layout, resolved.half !== 0, samples, resolved.pixelAt(tile.x, tile.y + y), tile.width);
  }
}

function copyRows(tile: Tile, surface: Surface, buffer: usize, stores: bool): void {
  const bytes: usize = tile.width * surface.pixelBytes;
  const bufferStep = TILE_SIZE * surface.pixelBytes;
  const rows = surface.pixelAt(tile.x, tile.y);
  const fromStep = stores ? bufferStep : surface.rowStep;
  const toStep = stores ? surface.rowStep : bufferStep;
  let from = stores ? buffer : rows;
  let to = stores ? rows : buffer;
  for (let y = tile.height; y > 0; y--, from += fromStep, to += toStep) {
    let at: usize = 0;
    for (; at + 32 <= bytes; at += 32) {
      v128.store(to + at, v128.load(from + at));
      v128.store(to + at, v128.load(from + at, 16), 16);
    }
    for (; at < bytes; at += 4) store<i32>(to + at, load<i32>(from + at));
  }
}

/** A clear that is scissored, masked or comes between draws. */
export function clearPart(tile: Tile, clear: Draw): void {
  const left = max(clear.left - tile.x, 0);
  const width = min(clear.right - tile.x + 1, TILE_SIZE) - left;
  const top = max(clear.top - tile.y, 0);
  const bottom = min(clear.bottom - tile.y, TILE_SIZE - 1);
  for (let index = 0; index < ATTACHMENTS; index++) {
    const fill = structAt<Fill>(clear.uniforms, index);
    if (!v128.any_true(fill.mask)) continue;
    const pixelBytes = attachmentOf(tile.pass, index).surface.pixelBytes;
    for (let y = top; y <= bottom; y++)
      fillRow(Scratch.buffers[index] + pixelAt(left, y) * pixelBytes, width * pixelBytes, fill);
    if (index !== DEPTH_ATTACHMENT) continue;
    const depth = f32x4.extract_lane(fill.value, 0);
    const isWhole = width === tile.width && bottom + 1 - top === tile.height;
    tile.farthest = isWhole ? depth : max(tile.farthest, depth);
  }
}

function fillRow(start: usize, bytes: i32, fill: Fill): void {
  let value = fill.value;
  let mask = fill.mask;
  let at = start;
  for (; at + 16 <= start + bytes; at += 16) v128.store(at, v128.bitselect(value, v128.load(at), mask));
  for (; at < start + bytes; at += 4, value = rotateLanes(value), mask = rotateLanes(mask)) {
    store<i32>(at, firstLane(v128.bitselect(value, v128.load32_zero(at), mask)));
  }
}
