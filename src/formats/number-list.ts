type NumberArray = Int32Array | Uint32Array | Float32Array | Float64Array;

/** A typed array that grows. */
export class NumberList<Values extends NumberArray> {
  length = 0;
  /** Longer than `length`, and replaced as the list grows. */
  values: Values;
  readonly #Type: new (
    length: number,
  ) => Values;

  constructor(Type: new (length: number) => Values, capacity = 16) {
    this.#Type = Type;
    this.values = new Type(capacity);
  }

  push(value: number): void {
    if (this.length === this.values.length) this.#grow();
    this.values[this.length++] = value;
  }

  padTo(length: number, value: number): void {
    while (this.length < length) this.push(value);
  }

  view(): Values {
    return this.values.subarray(0, this.length) as Values;
  }

  #grow(): void {
    const values = new this.#Type(2 * this.length + 16);
    values.set(this.values);
    this.values = values;
  }
}
