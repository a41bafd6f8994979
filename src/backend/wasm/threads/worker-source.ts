import { Control, Entry, SPIN_MS, STAGES } from './control.js';

/** All that a worker runs. It is text, as bundlers add calls to their own helpers to functions. */
export const WORKER_SOURCE = `function ({ module, memory, control, index, scratch }, ready) {
  const Control = ${JSON.stringify(Control)};
  const Entry = ${JSON.stringify(Entry)};
  const clock = { now: () => performance.timeOrigin + performance.now() };
  const kernel = new WebAssembly.Instance(module, { env: { memory }, clock }).exports;
  const stages = ${JSON.stringify(STAGES)}.map((name) => kernel[name]);
  const linkedVersions = [];
  let shaderVersion = 0;
  let memoryBytes = 0;

  function linkShaders() {
    const count = control[Control.shaderCount];
    const directory = new Int32Array(memory.buffer, control[Control.shaderDirectory], count * Entry.WORDS);
    kernel.table.grow(Math.max(0, 2 * count - kernel.table.length));
    for (let program = 0; program < count; program++) {
      const entry = directory.subarray(program * Entry.WORDS);
      if (entry[Entry.version] === linkedVersions[program]) continue;
      linkedVersions[program] = entry[Entry.version];
      let shaders = { vertex: null, fragment: null };
      if (entry[Entry.version] !== 0) {
        const code = new Uint8Array(memory.buffer, entry[Entry.address], entry[Entry.bytes]).slice();
        shaders = new WebAssembly.Instance(new WebAssembly.Module(code), { env: { ...kernel, memory } }).exports;
      }
      kernel.table.set(2 * program, shaders.vertex);
      kernel.table.set(2 * program + 1, shaders.fragment);
    }
    shaderVersion = control[Control.shaderVersion];
  }

  function runBatch(ticket) {
    if (memoryBytes !== control[Control.memoryBytes]) {
      // Growing by nothing makes this thread see what another has added.
      memory.grow(0);
      memoryBytes = control[Control.memoryBytes];
    }
    if (shaderVersion !== control[Control.shaderVersion]) linkShaders();
    const stage = stages[control[Control.stage]];
    const start = (control[Control.batches] - ticket) * control[Control.jobsPerBatch];
    const end = Math.min(start + control[Control.jobsPerBatch], control[Control.jobs]);
    for (let job = start; job < end; job++) {
      stage(control[Control.pass], control[Control.first] + job * control[Control.step]);
    }
  }

  function awaitTickets() {
    const sleepAt = performance.now() + ${SPIN_MS};
    for (;;) {
      const tickets = Atomics.load(control, Control.tickets);
      if (Atomics.load(control, Control.stopped)) return false;
      if (tickets > 0) return true;
      if (performance.now() > sleepAt) Atomics.wait(control, Control.tickets, tickets);
    }
  }

  kernel.attachThread(index, scratch);
  Atomics.store(control, Control.ready + index, 1);
  ready();
  while (awaitTickets()) {
    for (let ticket; (ticket = Atomics.sub(control, Control.tickets, 1)) > 0; ) {
      try {
        runBatch(ticket);
      } catch (error) {
        Atomics.store(control, Control.failed, 1);
        throw error;
      } finally {
        if (Atomics.sub(control, Control.unfinished, 1) === 1) Atomics.notify(control, Control.unfinished);
      }
    }
  }
}`;
