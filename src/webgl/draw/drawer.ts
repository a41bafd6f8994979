import type { BackendBuffer, BufferSlice, TextureView } from '../../core/backend/index.js';
import { LIMITS } from '../../core/limits.js';
import { TOPOLOGIES, type Topology } from '../../core/topology.js';
import { blankDrawCall, MOST_INSTANCED_ELEMENTS } from '../../device/calls.js';
import { ResourceSet } from '../../device/device.js';
import { ElementRanges } from '../../device/elements.js';
import { GL } from '../constants.js';
import { invalidEnum, invalidOperation, lookUp, notNegative, outOfMemory } from '../errors.js';
import type { DrawTarget } from '../images/index.js';
import type { Executable } from '../objects/executable.js';
import type { Context } from '../rendering-context.js';
import { applyPolygonOffset, applyState } from './fixed-state.js';
import { VertexInputs } from './vertex-inputs.js';

const MODES: Record<number, Topology> = {
  [GL.POINTS]: TOPOLOGIES.points,
  [GL.LINES]: TOPOLOGIES.lines,
  [GL.LINE_LOOP]: TOPOLOGIES['line-loop'],
  [GL.LINE_STRIP]: TOPOLOGIES['line-strip'],
  [GL.TRIANGLES]: TOPOLOGIES.triangles,
  [GL.TRIANGLE_STRIP]: TOPOLOGIES['triangle-strip'],
  [GL.TRIANGLE_FAN]: TOPOLOGIES['triangle-fan'],
};
const INDEX_BYTES: Record<number, 1 | 2 | 4> = { [GL.UNSIGNED_BYTE]: 1, [GL.UNSIGNED_SHORT]: 2, [GL.UNSIGNED_INT]: 4 };
/** gl_VertexID is a signed integer. */
const VERTEX_IDS = 2 ** 31;

/** One draw of a call, which may have many. It starts at a vertex, or with indices at a byte of their buffer. */
export interface DrawRange {
  start: number;
  count: number;
  instances: number;
}

/** Checks draws and hands them to the back end, all in one DrawCall. */
export class Drawer {
  readonly #context: Context;
  readonly #call = blankDrawCall();
  readonly #inputs: VertexInputs;
  readonly #views: (TextureView | undefined)[] = [];
  readonly #blocks: (BufferSlice | undefined)[] = [];
  /** For strips, fans and loops with no indices. */
  readonly #ranges: ElementRanges;
  /** What the call's state was last worked out for. */
  #target: DrawTarget | undefined;
  #executable: Executable | undefined;

  constructor(context: Context) {
    this.#context = context;
    this.#inputs = new VertexInputs(context.buffers);
    this.#ranges = new ElementRanges(new ResourceSet(context.device));
    this.#call.inputs = this.#inputs.byLocation;
    this.#call.textures = this.#views;
    this.#call.blocks = this.#blocks;
  }

  /** Draws all the spans, or none if one has an error. Without an `indexType` they are of vertices. */
  draw(mode: number, indexType: number | undefined, spans: readonly DrawRange[]): void {
    const topology = lookUp('mode', MODES, mode);
    const indexBytes = indexType === undefined ? 0 : this.#indexBytes(indexType);
    for (const { start, count, instances } of spans) {
      notNegative(indexBytes ? 'the offset' : 'first', start);
      notNegative('the count', count);
      notNegative('the number of instances', instances);
    }
    const executable = this.#prepare();
    const { capturing } = this.#context.buffers.feedback;
    if (capturing) this.#checkFeedback(executable, mode, indexBytes, spans);
    if (spans.length > 1) for (const span of spans) this.#select(topology, indexBytes, span);

    const { drawIdWord } = executable.layout;
    for (let id = 0; id < spans.length; id++) {
      if (!this.#select(topology, indexBytes, spans[id])) continue;
      if (drawIdWord !== undefined) executable.words[drawIdWord] = id;
      this.#submit(executable, capturing);
    }
  }

  #indexBytes(type: number): 1 | 2 | 4 {
    const bytes = lookUp('index type', INDEX_BYTES, type);
    if (bytes === 4 && this.#context.version === 1 && !this.#context.has('OES_element_index_uint')) {
      throw invalidEnum('index type without OES_element_index_uint', type);
    }
    return bytes;
  }

  /** Checks and fills in all that does not depend on the span. */
  #prepare(): Executable {
    const context = this.#context;
    const { state, images } = context;
    const call = this.#call;
    const target = images.drawTarget();
    const executable = context.program?.executable;
    if (!executable) throw invalidOperation('no successfully linked program is in use');
    if (state.dirty || target !== this.#target) {
      this.#target = this.#executable = undefined;
      applyState(call, state, target);
      state.dirty = false;
      this.#target = target;
    }
    if (executable !== this.#executable) {
      if (!state.rasterizerDiscard) this.#checkOutputs(executable, target);
      call.program = executable.code;
      call.uniforms = executable.words;
      this.#views.length = this.#blocks.length = 0;
      this.#executable = executable;
    }
    if (executable.samplerClash) throw invalidOperation(executable.samplerClash);
    images.selectViews(executable.layout.samplers, executable.activeSamplers, executable.units, this.#views);
    this.#bindBlocks(executable);
    const inputs = this.#inputs;
    inputs.bind(executable.inputs);
    if (context.version === 1 && inputs.hasInstanceArray && !inputs.hasVertexArray) {
      throw invalidOperation('at least one attribute array must have a divisor of 0');
    }
    return executable;
  }

  #checkOutputs({ outputKinds }: Executable, { kinds, hasFloat32 }: DrawTarget): void {
    const context = this.#context;
    if (context.state.blend && hasFloat32 && !context.has('EXT_float_blend')) {
      throw invalidOperation('blending into 32-bit floats needs EXT_float_blend');
    }
    if (context.state.colorMask === 0) return;
    const needsEveryOutput = context.version === 2 || context.has('WEBGL_draw_buffers');
    for (let location = 0; location < kinds.length; location++) {
      const kind = kinds[location];
      const given = outputKinds[location];
      if (!kind || given === kind || !(given || needsEveryOutput)) continue;
      throw invalidOperation(
        `draw buffer ${location} takes ${kind}s, but the shader gives it ${given ? `${given}s` : 'nothing'}`,
      );
    }
  }

  #bindBlocks(executable: Executable): void {
    const { buffers } = this.#context;
    const { blockBindings, layout, reflection } = executable;
    for (let block = 0; block < blockBindings.length; block++) {
      if (reflection.blocks[block].stages.length === 0) continue;
      const { buffer, offset, available } = buffers.uniformRanges[blockBindings[block]];
      const bytes = executable.blockBytes(block);
      if (!buffer?.storage || available < bytes) {
        throw invalidOperation(
          `uniform block "${layout.blocks[block].name}" needs ${bytes} bytes, but its binding has ${available}`,
        );
      }
      buffers.checkAccess(buffer);
      this.#blocks[block] = { buffer: buffer.storage, offset };
    }
  }

  #checkFeedback({ layout }: Executable, mode: number, indexBytes: number, spans: readonly DrawRange[]): void {
    const { buffers } = this.#context;
    const { feedback } = buffers;
    if (indexBytes) throw invalidOperation('transform feedback cannot capture a draw with indices');
    if (mode !== feedback.mode) throw invalidOperation('the mode is not the one that transform feedback began with');
    const { corners } = MODES[mode];
    const vertices = spans.reduce((sum, { count, instances }) => sum + (count - (count % corners)) * instances, 0);
    for (const { buffer } of feedback.ranges) if (buffer) buffers.checkAccess(buffer);
    for (const [index, words] of layout.feedback.entries()) {
      if (4 * words.length * (feedback.vertices + vertices) <= feedback.ranges[index].available) continue;
      throw invalidOperation(`transform feedback buffer ${index} has no room for ${vertices} more vertices`);
    }
  }

  /** Checks a span and gives the call its elements. False if it has nothing to draw. */
  #select(topology: Topology, indexBytes: 0 | 1 | 2 | 4, { start, count, instances }: DrawRange): boolean {
    const call = this.#call;
    const { buffers, version } = this.#context;
    const { indices } = buffers;
    if (indexBytes && !indices) throw invalidOperation('no ELEMENT_ARRAY_BUFFER is bound');
    if (indexBytes && start % indexBytes !== 0)
      throw invalidOperation(`the offset must be a multiple of ${indexBytes}`);
    if (count === 0 || instances === 0) return false;

    if (indexBytes && indices) {
      const end = start + count * indexBytes;
      if (!indices.storage || end > indices.size) {
        throw invalidOperation(`the indices end at byte ${end}, but their buffer has ${indices.size}`);
      }
      checkSize(count, instances);
      const source = { buffer: indices.storage, bytesEach: indexBytes, restarts: version === 2 };
      indices.ranges.select(call, topology, source, start, count);
      if (call.vertexCount > 0) this.#checkVertices(call.firstVertex + call.vertexCount, instances);
      checkSize(call.vertexCount, instances);
    } else {
      this.#checkVertices(start + count, instances);
      checkSize(count, instances);
      this.#ranges.select(call, topology, undefined, start, count);
    }
    call.instances = instances;
    return call.primitiveCount > 0;
  }

  #checkVertices(end: number, instances: number): void {
    this.#inputs.checkReach(end, instances);
    if (end > VERTEX_IDS) throw invalidOperation(`vertex ${end - 1} is past MAX_ELEMENT_INDEX`);
  }

  #submit({ layout }: Executable, capturing: boolean): void {
    const call = this.#call;
    const { state, images, device, queries, buffers } = this.#context;
    const { feedback } = buffers;
    if (!call.framebuffer && !capturing) return;
    applyPolygonOffset(call, state);
    call.query = queries.samples?.tally.samples;
    call.feedback = undefined;
    if (capturing) {
      call.feedback = layout.feedback.map((words, index) => {
        const { buffer, offset } = feedback.ranges[index];
        return { buffer: buffer?.storage as BackendBuffer, offset: offset + 4 * words.length * feedback.vertices };
      });
      feedback.vertices += call.vertexCount * call.instances;
      if (queries.primitives) queries.primitives.tally.primitives += call.primitiveCount * call.instances;
    }
    if (call.framebuffer) images.willDraw();
    device.backend.draw(call);
  }
}

function checkSize(elements: number, instances: number): void {
  if (Math.max(elements, instances) <= LIMITS.elements && elements * instances <= MOST_INSTANCED_ELEMENTS) return;
  throw outOfMemory(`${instances} instances of ${elements} vertices are more than one draw can have`);
}
