import { RastraError, type ShaderStage } from '../../core/errors.js';
import type { ResourceSet } from '../../device/device.js';
import { linkShaders } from '../../glsl/index.js';
import { WebGLProgram } from '../idl/interfaces.js';
import type { Context } from '../rendering-context.js';
import { Executable } from './executable.js';
import { GLObject } from './object.js';
import type { ShaderObject } from './shader.js';

export class ProgramObject extends GLObject {
  readonly shaders: Record<ShaderStage, ShaderObject | null> = { vertex: null, fragment: null };
  /** These two count from the next link. */
  readonly attributeLocations: Record<string, number> = Object.create(null);
  feedback = { varyings: [] as string[], separate: false };
  /** Undefined unless its last link succeeded. */
  executable: Executable | undefined;
  log = '';
  validated = false;
  /** The transform feedback objects that are active with it. */
  captures = 0;

  constructor(context: Context, resources: ResourceSet) {
    super(context, resources, WebGLProgram);
  }

  get attached(): ShaderObject[] {
    return Object.values(this.shaders).filter((shader) => shader !== null);
  }

  link(): void {
    const { resources, attributeLocations, feedback } = this;
    resources.release(this.executable?.code);
    this.executable = undefined;
    this.validated = false;
    this.log = '';
    const vertex = this.shaders.vertex?.checked;
    const fragment = this.shaders.fragment?.checked;
    if (!vertex || !fragment) {
      this.log = `the program has no compiled ${vertex ? 'fragment' : 'vertex'} shader\n`;
      return;
    }
    try {
      const options = { attributeLocations, feedback: feedback.varyings.length > 0 ? feedback : undefined };
      const compiled = linkShaders(vertex, fragment, options);
      const code = resources.add(resources.device.createProgram(compiled));
      this.executable = new Executable(compiled, code, feedback.separate);
    } catch (error) {
      const isRefusal = error instanceof RastraError && ['SHADER_INVALID', 'LIMIT_EXCEEDED'].includes(error.code);
      if (!isRefusal) throw error;
      this.log = `${error.message}\n`;
    }
  }

  protected override free(): void {
    super.free();
    for (const shader of this.attached) shader.release();
  }
}
