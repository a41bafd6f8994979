// A linked program as OpenGL's queries describe it. A variable is *active* if `main`, or a function that it reaches, names
// it. That does not depend on the optimiser, so there may be more of them than the program's interface marks as used.

import type { ShaderStage } from '../core/errors.js';
import type { BlockMember, UniformInfo } from '../core/program.js';

export interface ActiveVariable {
  /** An array's ends in `[0]`. */
  name: string;
  /** As GLSL spells it; of an array, its element's. */
  type: string;
  /** 1 if it is not an array. */
  elements: number;
}

export interface ActiveAttribute extends ActiveVariable {
  /** -1 for gl_VertexID and gl_InstanceID. */
  location: number;
}

/** A basic type, a sampler, or an array of either. All the members of an active struct are active, and of any block. */
export type ActiveUniform = ActiveVariable &
  (
    | { kind: 'value'; uniform: UniformInfo }
    /** The elements of an array follow one another in the interface's `samplers`. */
    | { kind: 'sampler'; firstSampler: number }
    /** An array of blocks lists its members once, under its first element's index. */
    | { kind: 'member'; block: number; member: BlockMember }
    /** A member of gl_DepthRange, which has no location. */
    | { kind: 'builtin' }
  );

export interface ActiveBlock {
  /** The stages in which it is active. */
  stages: ShaderStage[];
  /** Its members' places in `Reflection.uniforms`. */
  uniforms: number[];
}

export interface Reflection {
  attributes: ActiveAttribute[];
  uniforms: ActiveUniform[];
  /** One for each of the interface's `blocks`. */
  blocks: ActiveBlock[];
  /** Every fragment output that the shader declares, written or not. An array's elements follow its location. */
  outputs: (ActiveVariable & { location: number })[];
  /** One for each of the interface's `captured`, under the name that was asked for. */
  captured: ActiveVariable[];
}
