/** Whether a number is still finite as a 32-bit float, which is how it is drawn. */
export const fitsFloat32 = (value: number): boolean => Number.isFinite(Math.fround(value));
