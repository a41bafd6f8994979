export interface Resource {
  /** Draws already made are not affected. */
  dispose(): void;
}
