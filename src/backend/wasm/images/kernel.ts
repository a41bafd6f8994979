/** The two surfaces, the rectangle to fill, and a BlitSource for each of its columns and rows. */
export type BlitArguments = [
  from: number,
  to: number,
  left: number,
  top: number,
  width: number,
  height: number,
  columns: number,
  rows: number,
];

/** The exports of assembly/texture/index.ts that the host calls. Structs and rows are passed by their addresses. */
export type ImageKernel = {
  sampleLevel(
    texture: number,
    u: number,
    v: number,
    layer: number,
    reference: number,
    level: number,
    rgba: number,
    count: number,
    form: number,
  ): void;
  sampleGradients(
    texture: number,
    u: number,
    v: number,
    layer: number,
    reference: number,
    dudx: number,
    dvdx: number,
    dudy: number,
    dvdy: number,
    bias: number,
    rgba: number,
    count: number,
    form: number,
  ): void;
  fetchTexel(texture: number, x: number, y: number, layer: number, level: number, rgba: number, count: number): void;
  expandSrgbRow(row: number, count: number, table: number): void;
  fillBlank(layout: number, address: number, vectors: number): void;
  copyPixels(...blit: BlitArguments): void;
  resamplePixels(...blit: [...BlitArguments, filters: boolean, nextSlice: number, sliceWeight: number]): void;
  halvePixels(from: number, to: number): number;
};
