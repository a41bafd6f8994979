// Whatever reads a result finishes the work that it needs. So a fence has only to wait for a later task, as WebGL asks.

import type { ResourceSet } from '../../device/device.js';
import { GL } from '../constants.js';
import { invalidEnum, invalidOperation, invalidValue, lookUp } from '../errors.js';
import type { Feature } from '../feature.js';
import { WebGLSync } from '../idl/interfaces.js';
import { GLObject } from '../objects/object.js';
import type { Context } from '../rendering-context.js';
import { deleteObject } from './shaders.js';

class SyncObject extends GLObject {
  signaled = false;

  constructor(context: Context, resources: ResourceSet) {
    super(context, resources, WebGLSync);
  }
}

const SYNC_PARAMETERS: Record<number, (sync: SyncObject) => number> = {
  [GL.OBJECT_TYPE]: () => GL.SYNC_FENCE,
  [GL.SYNC_STATUS]: ({ signaled }) => (signaled ? GL.SIGNALED : GL.UNSIGNALED),
  [GL.SYNC_CONDITION]: () => GL.SYNC_GPU_COMMANDS_COMPLETE,
  [GL.SYNC_FLAGS]: () => 0,
};

export const syncs: Feature = {
  version: 2,
  calls: {
    'fenceSync(GLenum condition, GLbitfield flags) else null'(context, condition: number, flags: number) {
      if (condition !== GL.SYNC_GPU_COMMANDS_COMPLETE) throw invalidEnum('condition', condition);
      if (flags !== 0) throw invalidValue('the flags must be 0');
      const sync = context.create(SyncObject);
      context.host.later(() => {
        sync.signaled = true;
      });
      return sync;
    },
    'isSync(WebGLSync? sync)': (context, sync: SyncObject | null) => context.isLive(sync),
    'deleteSync(WebGLSync? sync)': deleteObject,
    [`clientWaitSync(WebGLSync sync, GLbitfield flags, GLuint64 timeout) else ${GL.WAIT_FAILED}`](
      context,
      sync: SyncObject,
      flags: number,
      timeout: number,
    ) {
      context.checkLive(sync);
      if (flags & ~GL.SYNC_FLUSH_COMMANDS_BIT) throw invalidValue('the only flag is SYNC_FLUSH_COMMANDS_BIT');
      if (timeout > 0) throw invalidOperation('the timeout is above MAX_CLIENT_WAIT_TIMEOUT_WEBGL, which is 0');
      return sync.signaled ? GL.ALREADY_SIGNALED : GL.TIMEOUT_EXPIRED;
    },
    'waitSync(WebGLSync sync, GLbitfield flags, GLint64 timeout)'(
      context,
      sync: SyncObject,
      flags: number,
      timeout: number,
    ) {
      context.checkLive(sync);
      if (flags !== 0) throw invalidValue('the flags must be 0');
      if (timeout !== GL.TIMEOUT_IGNORED) throw invalidValue('the timeout must be TIMEOUT_IGNORED');
    },
    'getSyncParameter(WebGLSync sync, GLenum pname)'(context, sync: SyncObject, name: number) {
      context.checkLive(sync);
      return lookUp('parameter name', SYNC_PARAMETERS, name)(sync);
    },
  },
  parameters: {
    [GL.MAX_CLIENT_WAIT_TIMEOUT_WEBGL]: () => 0,
    [GL.MAX_SERVER_WAIT_TIMEOUT]: () => 0,
  },
};
