export { decodeForUpload, decodeImage } from './decode.js';
export { encodeJpeg, encodePng, encodePng16, encodeWebp, type JpegOptions, type WebpOptions } from './encode.js';
export { createGifEncoder, type GifEncoder, type GifOptions } from './gif.js';
export { decodeHdr } from './hdr.js';
export { normalMapSpace } from './maps.js';
export { decodePanorama } from './panorama.js';
export type { Image16 } from './png-writer.js';
export { appendWebpChunk } from './riff.js';
