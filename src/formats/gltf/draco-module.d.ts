// The part of Draco's decoder that we call. Its package has no types.
declare module 'draco3dgltf/draco_decoder_gltf_nodejs.js' {
  export interface DracoMesh {
    num_faces(): number;
    num_points(): number;
  }

  interface Attribute {
    data_type(): number;
    num_components(): number;
  }

  interface Decoder {
    DecodeArrayToMesh(bytes: Uint8Array, length: number, mesh: DracoMesh): { ok(): boolean; error_msg(): string };
    GetTrianglesUInt32Array(mesh: DracoMesh, bytes: number, address: number): boolean;
    GetAttributeByUniqueId(mesh: DracoMesh, id: number): Attribute;
    GetAttributeDataArrayForAllPoints(mesh: DracoMesh, of: Attribute, type: number, bytes: number, at: number): boolean;
  }

  export interface DracoModule {
    Decoder: new () => Decoder;
    Mesh: new () => DracoMesh;
    DT_FLOAT32: number;
    DT_INT32: number;
    HEAPU8: Uint8Array;
    _malloc(bytes: number): number;
    _free(address: number): void;
    getPointer(object: object): number;
    destroy(object: object): void;
  }

  export default function createModule(options: {
    print(): void;
    printErr(): void;
    locateFile(name: string): string;
    instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void): unknown;
  }): Promise<DracoModule>;
}
