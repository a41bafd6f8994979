const MAX_WARNINGS = 100;

/** Gathers a model's warnings, each once. */
export class Warnings {
  readonly list: string[] = [];

  add(message: string): void {
    if (this.list.length > MAX_WARNINGS || this.list.includes(message)) return;
    this.list.push(this.list.length < MAX_WARNINGS ? message : 'further warnings are left out');
  }
}
