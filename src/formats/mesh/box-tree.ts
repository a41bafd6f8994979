const LEAF = 4;

/** Finds the boxes around a point: a bounding volume hierarchy, halved along the longest side of its boxes' middles. */
export class BoxTree {
  readonly #boxes: Float64Array;
  readonly #order: Int32Array;
  /** The box of each node. Node n has the children 2n and 2n + 1, and the root is 1. */
  readonly #bounds: Float64Array;

  /** Six numbers a box: the least x, y and z, then the greatest. */
  constructor(boxes: Float64Array) {
    const count = boxes.length / 6;
    this.#boxes = boxes;
    this.#order = new Int32Array(count).map((_, box) => box);
    this.#bounds = new Float64Array(6 * (Math.ceil((4 * count) / LEAF) + 2));
    this.#build(1, 0, count);
  }

  /** Whether `test` holds for a box around the point. Gives up after `budget` nodes. */
  some(point: number[], budget: number, test: (box: number) => boolean): boolean {
    const search = (node: number, first: number, end: number): boolean => {
      if (budget-- <= 0 || !contains(this.#bounds, node, point)) return false;
      if (end - first > LEAF) {
        const middle = (first + end) >> 1;
        return search(2 * node, first, middle) || search(2 * node + 1, middle, end);
      }
      for (let at = first; at < end; at++) {
        if (contains(this.#boxes, this.#order[at], point) && test(this.#order[at])) return true;
      }
      return false;
    };
    return search(1, 0, this.#order.length);
  }

  #build(node: number, first: number, end: number): void {
    const [boxes, order] = [this.#boxes, this.#order];
    const middleOf = (box: number, axis: number) => boxes[6 * box + axis] + boxes[6 * box + 3 + axis];
    let [longest, length] = [0, 0];
    for (let axis = 0; axis < 3; axis++) {
      let [least, greatest, low, high] = [Infinity, -Infinity, Infinity, -Infinity];
      for (let at = first; at < end; at++) {
        least = Math.min(least, boxes[6 * order[at] + axis]);
        greatest = Math.max(greatest, boxes[6 * order[at] + 3 + axis]);
        low = Math.min(low, middleOf(order[at], axis));
        high = Math.max(high, middleOf(order[at], axis));
      }
      this.#bounds[6 * node + axis] = least;
      this.#bounds[6 * node + 3 + axis] = greatest;
      if (high - low > length) [longest, length] = [axis, high - low];
    }
    if (end - first <= LEAF) return;
    order.subarray(first, end).sort((a, b) => middleOf(a, longest) - middleOf(b, longest));
    const middle = (first + end) >> 1;
    this.#build(2 * node, first, middle);
    this.#build(2 * node + 1, middle, end);
  }
}

function contains(boxes: Float64Array, box: number, point: number[]): boolean {
  for (let axis = 0; axis < 3; axis++) {
    if (!(point[axis] >= boxes[6 * box + axis] && point[axis] <= boxes[6 * box + 3 + axis])) return false;
  }
  return true;
}
