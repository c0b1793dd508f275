/** In the page: keeps in `workerBytes` the memory of each live worker that starts from now on. */
export function watchWorkers() {
  const sizes = (globalThis.workerBytes = new Map());
  globalThis.Worker = class extends Worker {
    constructor(script) {
      super(script);
      this.addEventListener("message", ({ data }) => sizes.set(this, data.memoryBytes));
    }

    terminate() {
      sizes.delete(this);
      super.terminate();
    }
  };
}
