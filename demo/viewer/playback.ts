import { vec3 } from 'gl-matrix';
import { type Bounds, boundsOf, type LoadedModel, Mesh, SceneNode, type Vec3 } from 'rastra/scene';

/** Moments at which an animation is measured. */
const SAMPLES = 48;
/** A model seems to travel no more than this many times its own size. Framing a longer way would make it a speck. */
const LONGEST_WAY = 1.5;

const middleOf = ({ min, max }: Bounds) => vec3.lerp([], min, max, 0.5);

function cornersOf({ min, max }: Bounds, shift: Vec3): Vec3[] {
  const corner = (index: number, axis: number) => ((index >> axis) & 1 ? max : min)[axis] + shift[axis];
  return Array.from({ length: 8 }, (_, index) => [corner(index, 0), corner(index, 1), corner(index, 2)]);
}

/** Nodes, unlike vertices, keep their precision far from the origin. */
function pointsAt(positions: Vec3[]): SceneNode {
  const shape = { positions: new Float32Array(3), mode: 'points' } as const;
  return new SceneNode().add(...positions.map((position) => new Mesh({ shape, position })));
}

/** Loops one of a model's animations so that it stays in view. */
export class Playback {
  /** What a camera must frame to see all of the animation. Undefined if it never shows anything. */
  readonly extent: SceneNode | undefined;
  readonly animation: number;
  readonly #model: LoadedModel;
  readonly #carriage: SceneNode;
  /** The carriage takes back this `share` of the model's way from where it `starts`, as a tracking shot would. */
  readonly #tracking: { starts: vec3; share: number } | undefined;
  #time: number;

  /** `carriage` is the model's parent. */
  constructor(model: LoadedModel, carriage: SceneNode, animation: number, time = 0) {
    this.#model = model;
    this.#carriage = carriage;
    this.animation = animation;
    this.#time = time;

    this.stop();
    const { duration } = model.animations[animation];
    const boxes = Array.from({ length: SAMPLES + 1 }, (_, sample) => {
      model.pose({ animation, time: (duration * sample) / SAMPLES });
      return boundsOf(carriage) ?? [];
    }).flat();
    if (boxes.length > 0) {
      const middles = boxes.map(middleOf);
      const size = Math.max(...boxes.map(({ min, max }) => vec3.distance(min, max)));
      const way = Math.max(...middles.flatMap((from) => middles.map((to) => vec3.distance(from, to))));
      if (way > LONGEST_WAY * size) this.#tracking = { starts: middles[0], share: 1 - (LONGEST_WAY * size) / way };
      this.extent = pointsAt(boxes.flatMap((box) => cornersOf(box, this.#shiftFor(box))));
    }
    this.advance(0);
  }

  get time(): number {
    return this.#time;
  }

  advance(seconds: number): void {
    this.#time += seconds;
    this.#model.pose({ animation: this.animation, time: this.#time, loop: true });
    if (!this.#tracking) return;
    this.#carriage.position = [0, 0, 0];
    this.#carriage.position = this.#shiftFor(boundsOf(this.#carriage));
  }

  /** Puts the model back at rest. */
  stop(): void {
    this.#model.rest();
    this.#carriage.position = [0, 0, 0];
  }

  #shiftFor(box: Bounds | undefined): Vec3 {
    if (!box || !this.#tracking) return [0, 0, 0];
    const { starts, share } = this.#tracking;
    const [x, y, z] = vec3.subtract([], starts, middleOf(box));
    return [share * x, share * y, share * z];
  }
}
