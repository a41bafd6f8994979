/** What a limit that grows with the size of a model's files comes to. */
export function allowance(limit: { base: number; perFileByte: number; most: number }, fileBytes: number): number {
  return Math.min(Math.floor(limit.base + limit.perFileByte * fileBytes), limit.most);
}
