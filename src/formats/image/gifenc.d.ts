declare module 'gifenc/src/index.js' {
  interface FrameOptions {
    /** The first frame's is the file's. A later frame without one uses that. */
    palette?: number[][];
    transparent: boolean;
    transparentIndex: number;
    /** In milliseconds. */
    delay: number;
    repeat: number;
  }
  export function GIFEncoder(): {
    writeFrame(indices: Uint8Array, width: number, height: number, options: FrameOptions): void;
    finish(): void;
    bytes(): Uint8Array<ArrayBuffer>;
  };
}
