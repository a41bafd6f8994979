import { ShaderError, type ShaderStage } from '../../core/errors.js';
import type { ResourceSet } from '../../device/device.js';
import { type CheckedShader, checkShader, type ShaderRules } from '../../glsl/index.js';
import { PORTABILITY } from '../../glsl/portability.js';
import { WebGLShader } from '../idl/interfaces.js';
import { RESOURCE_LIMITS } from '../limits.js';
import type { Context } from '../rendering-context.js';
import { GLObject } from './object.js';

function rulesOf(context: Context): ShaderRules {
  const { version } = context;
  const drawBuffers = version === 2 || context.has('WEBGL_draw_buffers') ? RESOURCE_LIMITS.drawBuffers : 1;
  return {
    webgl: version,
    portability: PORTABILITY,
    highestVersion: version === 1 ? 100 : 300,
    extensions: [...context.extensions.values()].flatMap(({ extension }) => extension.shaderExtension ?? []),
    limits: { ...RESOURCE_LIMITS, drawBuffers },
  };
}

export class ShaderObject extends GLObject {
  stage: ShaderStage = 'vertex';
  source = '';
  /** Undefined unless its last compilation succeeded. */
  checked: CheckedShader | undefined;
  log = '';

  constructor(context: Context, resources: ResourceSet) {
    super(context, resources, WebGLShader);
  }

  compile(context: Context): void {
    this.checked = undefined;
    this.log = '';
    try {
      this.checked = checkShader(this.stage, this.source, rulesOf(context));
    } catch (error) {
      if (!(error instanceof ShaderError)) throw error;
      // The form in which drivers give a line, and in which libraries look for it.
      this.log = `ERROR: 0:${error.line}: ${error.reason}\n`;
    }
  }
}
