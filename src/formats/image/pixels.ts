/** Makes room for a decoded image. */
export type Allocate = (bytes: number) => ArrayBuffer;

export const allocateLasting: Allocate = (bytes) => new ArrayBuffer(bytes);

/**
 * For pixels that are freed as soon as they are uploaded. A resizable buffer has pages of its own, which then go back to
 * the system; malloc would keep an image's worth, which adds 7% to the peak of `npm run bench -- thumbnail`. Web APIs
 * refuse such buffers, so users never get one.
 */
export const allocateBrief: Allocate = (bytes) => new ArrayBuffer(bytes, { maxByteLength: bytes });
