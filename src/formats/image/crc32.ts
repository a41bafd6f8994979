const REVERSED_POLYNOMIAL = 0xedb88320;

/** Four tables: the remainder of each byte, and of that byte with one, two and three zero bytes after it. */
const REMAINDERS = new Int32Array(4 * 256);

function fillTables(): void {
  for (let at = 0; at < REMAINDERS.length; at++) {
    let remainder = at < 256 ? at : REMAINDERS[at - 256];
    for (let bit = 0; bit < 8; bit++) remainder = (remainder >>> 1) ^ (-(remainder & 1) & REVERSED_POLYNOMIAL);
    REMAINDERS[at] = remainder;
  }
}

/** The checksum of a PNG chunk, as a signed number. */
export function crc32(bytes: Uint8Array): number {
  if (REMAINDERS[1] === 0) fillTables();
  let crc = -1;
  let at = 0;
  for (; at < bytes.length % 4; at++) crc = REMAINDERS[(crc ^ bytes[at]) & 255] ^ (crc >>> 8);
  for (; at < bytes.length; at += 4) {
    crc =
      REMAINDERS[768 + ((crc & 255) ^ bytes[at])] ^
      REMAINDERS[512 + (((crc >> 8) & 255) ^ bytes[at + 1])] ^
      REMAINDERS[256 + (((crc >> 16) & 255) ^ bytes[at + 2])] ^
      REMAINDERS[(crc >>> 24) ^ bytes[at + 3]];
  }
  return ~crc;
}
