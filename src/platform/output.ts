/** Writes a whole file or nothing, making its folder if need be. Refuses to write over one of `inputs`. Node only. */
export declare function writeOutput(path: string, bytes: Uint8Array, inputs?: Iterable<string>): Promise<void>;
