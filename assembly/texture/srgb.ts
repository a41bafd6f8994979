import { slice } from '../simd/slice';
import { SHORT_ONE } from '../surface';

/**
 * Turns a row of sRGB bytes into Short4 where it lies. The bytes come in the second half of the row, so each is read
 * before it is written over. `table` holds the linear short for each byte.
 */
export function expandSrgbRow(row: usize, count: i32, table: usize): void {
  const texels = slice<u64>(row);
  const encoded = slice<u32>(row).from(count);
  const linear = slice<u16>(table);
  for (let x = 0; x < count; x++) {
    const bytes = encoded[x];
    const redGreen = u32(linear[bytes & 255]) | (u32(linear[(bytes >> 8) & 255]) << 16);
    const blueAlpha = u32(linear[(bytes >> 16) & 255]) | (((bytes >> 24) * (SHORT_ONE / 255)) << 16);
    texels[x] = u64(redGreen) | (u64(blueAlpha) << 32);
  }
}
