// The build gives the script this export.
declare module 'three/examples/jsm/libs/basis/basis_transcoder.js' {
  export default function createTranscoder(options: object): Promise<unknown>;
}
