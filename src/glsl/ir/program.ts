import type { BaseType, ProgramInterface } from '../../core/program.js';
import type { Reflection } from '../reflection.js';
import type { StageCode } from './types.js';

/** One scalar that passes from the vertex to the fragment stage. */
export interface VaryingComponent {
  /** As the shader would write it: `vUv.x`, `lights[1].color.z`. */
  name: string;
  /** The two `pointCoord` components, s then t, are gl_PointCoord: the vertex stage has no output for them. */
  interpolation: 'smooth' | 'centroid' | 'flat' | 'pointCoord';
}

/** One scalar that a vertex shader gives. */
export interface VertexOutput {
  name: 'position' | 'pointSize' | 'varying';
  /** The component or the slot. */
  index: number;
}

/**
 * Both stages as the front end gives them: linked, not optimised. A varying's slot is its place in `varyings`. Uniforms
 * are all listed, read or not; attributes only if the vertex shader's text uses them.
 */
export interface LoweredProgram extends Omit<ProgramInterface, 'varyings' | 'feedback' | 'features'> {
  vertex: StageCode;
  fragment: StageCode;
  varyings: VaryingComponent[];
  feedback: VertexOutput[][];
  reflection: Reflection;
  /** Throws if what is still used once the stages are optimised passes a limit. */
  checkUsage(): void;
}

/** A place in the fragment shader whose value a traced build reports. */
export interface TraceSite {
  /** Undefined for a varying, which is reported before anything runs. */
  line: number | undefined;
  /** What gets the value: `color.xyz`, `weights[i]`, `return`. */
  name: string;
  type: string;
  /** One `trace` statement reports each. */
  scalars: BaseType[];
}

/** Both stages ready for an emitter, with varyings in their final slots. */
export interface CompiledProgram {
  interface: ProgramInterface;
  reflection: Reflection;
  vertex: StageCode;
  fragment: StageCode;
  /** By slot; undefined where a slot holds nothing. */
  varyings: (VaryingComponent | undefined)[];
}
