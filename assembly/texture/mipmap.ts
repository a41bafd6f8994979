import { floats, mixFloats } from '../simd/lanes';
import { readTexel, rowStart, sizeAt, writeTexel } from './texels';
import { Texture } from './texture';

/** Where the centre of texel `index` lies among the centres of the level above. */
function positionAbove(index: i32, size: i32, sizeAbove: i32): f64 {
  return ((f64(index) + 0.5) * f64(sizeAbove)) / f64(size) - 0.5;
}

/** Makes one row of a level from the level above. Borders are neither read nor written. */
export function downsampleRow(texture: Texture, level: i32, face: i32, y: i32): void {
  const width = sizeAt(texture.width, level);
  const widthAbove = sizeAt(texture.width, level - 1);
  const heightAbove = sizeAt(texture.height, level - 1);
  const sourceY = positionAbove(y, sizeAt(texture.height, level), heightAbove);
  const upper = rowStart(texture, level - 1, face, i32(sourceY));
  const lower = rowStart(texture, level - 1, face, min(i32(sourceY) + 1, heightAbove - 1));
  const weightY = floats(f32(sourceY - floor(sourceY)));
  const destination = rowStart(texture, level, face, y);
  const format = texture.format;
  const texels = texture.texels;
  const halves = widthAbove === 2 * width;

  for (let x = 0; x < width; x++) {
    let left = 2 * x;
    let weightX = floats(0.5);
    if (!halves) {
      const sourceX = positionAbove(x, width, widthAbove);
      left = i32(sourceX);
      weightX = floats(f32(sourceX - floor(sourceX)));
    }
    const right = min(left + 1, widthAbove - 1);
    const top = mixFloats(readTexel(format, texels, upper + left), readTexel(format, texels, upper + right), weightX);
    const bottom = mixFloats(
      readTexel(format, texels, lower + left),
      readTexel(format, texels, lower + right),
      weightX,
    );
    writeTexel(format, texels, destination + x, mixFloats(top, bottom, weightY));
  }
}
