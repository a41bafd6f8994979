// The build gives the script this export.
declare module 'three/examples/jsm/libs/basis/basis_transcoder.js' {
  export default function createTranscoder(options: object): Promise<unknown>;
}

declare module 'three/examples/jsm/loaders/EXRLoader.js' {
  export class EXRLoader {
    setDataType(type: number): this;
    parse(file: ArrayBuffer): { width: number; height: number; data: Float32Array };
  }
}
