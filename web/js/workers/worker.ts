// The script of an engine worker. web/build/seal.ts puts wasm-bindgen's glue in front of it.

import type { EventKind, FromWorker, Order, ToWorker } from "../messages";

declare const wasm_bindgen: {
  initSync(options: { module: WebAssembly.Module }): { memory: WebAssembly.Memory };
  answer(request: string, megabytes: number): void;
};

/** The engine counts only its large tables against the memory budget. This catches the rest. */
class Overgrown extends Error {}

let memory: WebAssembly.Memory;
let panic: string | undefined;
let deadline = Infinity;
let mostBytes = Infinity;

const post = (message: FromWorker, ...transfer: Transferable[]) => postMessage(message, { transfer });

// web/worker/src/lib.rs imports these.
Object.assign(self, {
  host: {
    isOverdue() {
      if (memory.buffer.byteLength > mostBytes) throw new Overgrown();
      return performance.now() > deadline;
    },
    sendEvent(kind: EventKind, borrowed: Uint8Array) {
      const event = borrowed.slice();
      post({ kind, event, memoryBytes: memory.buffer.byteLength }, event.buffer);
    },
    notePanic(message: string) {
      panic = message;
    },
  },
});

function explain(error: unknown): string {
  // Rust aborts without a panic only when it cannot allocate.
  const aborted = error instanceof WebAssembly.RuntimeError && /unreachable/i.test(error.message);
  if (error instanceof Overgrown || (aborted && panic === undefined)) {
    return "The engine ran out of memory. Try smaller sizes.";
  }
  return `The engine crashed (${panic ?? error}). It has been restarted, and your text is kept.`;
}

function answer({ request, seconds, megabytes }: Order): void {
  deadline = performance.now() + seconds * 1000;
  // Memory is never given back, so a table that has doubled has left its old copies behind.
  mostBytes = memory.buffer.byteLength + (2 * megabytes + 64) * 2 ** 20;
  wasm_bindgen.answer(request, megabytes);
}

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  try {
    if ("request" in data) answer(data);
    else memory = wasm_bindgen.initSync({ module: data }).memory;
  } catch (error) {
    post({ kind: "failure", reason: explain(error) });
  }
});
