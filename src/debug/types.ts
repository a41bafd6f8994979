import type { Color } from '../core/image.js';

/** A value that a line of GLSL gave to a variable or a parameter, or returned. */
export interface Assignment {
  line: number;
  /** `color.xyz`, `weights[i]`, `return`. */
  name: string;
  /** As GLSL spells it. */
  type: string;
  /** Its scalars; a matrix's go column by column. */
  values: (number | boolean)[];
}

/** The last value that a line gave to a name. */
export interface LastAssignment extends Assignment {
  /** How many times it gave one. */
  count: number;
}

/** `passed`, or what stopped the fragment. */
export type Outcome = 'passed' | 'culled' | 'scissor' | 'coverage' | 'stencil' | 'depth' | 'discard';

export interface PixelState {
  /** The first of `colors`, or transparent black if there is none. */
  color: Color;
  /** Of each colour buffer: the mean of its samples, as a shader would read it. */
  colors: Color[];
  /** Of each sample; empty if the target has no such buffer. */
  depths: number[];
  stencils: number[];
}

export interface FragmentRecord {
  /** Counts the calls of `draw` in the frame from 0, whatever their targets. */
  draw: number;
  /** Whether that draw is sorted. */
  sorted: boolean;
  instance: number;
  /** Which of the draw's triangles, lines, points or wireframe edges, from 0. */
  primitive: number;
  /** The primitive's vertices, as `gl_VertexID` numbers them. */
  vertices: number[];
  /** The perspective-correct weight of each of `vertices` at the pixel's centre. */
  barycentrics: number[];
  frontFacing: boolean;
  /** At the pixel's centre, or as the shader gave it. */
  depth: number;
  /** Those that the fragment shader uses. */
  varyings: Record<string, number[]>;
  /** A bit for each sample that the primitive covers, and for each that passed every test. */
  coverage: number;
  passedSamples: number;
  outcome: Outcome;
  /** The shader's, not yet clamped; undefined if it gave none. */
  color: Color | undefined;
  /** The same for every output, by location. */
  colors: (Color | undefined)[];
  before: PixelState;
  after: PixelState;
  /** For GLSL, in the order of execution. */
  assignments: Assignment[];
  /** Whether there were more than `maxAssignments`. */
  truncated: boolean;
  /** One for each line and name, however many `assignments` were kept. */
  lastAssignments: LastAssignment[];
}

export interface PixelHistory {
  x: number;
  y: number;
  /** In the order of drawing; within a group of sorted draws, from far to near. */
  fragments: FragmentRecord[];
  /** The finished pixel, read from the real picture. */
  color: Color;
  colors: Color[];
  /** Of its first sample; 1 and 0 if the target has no such buffer. */
  depth: number;
  stencil: number;
}
