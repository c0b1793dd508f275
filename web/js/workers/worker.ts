// The script of an engine worker. web/build/seal.ts puts wasm-bindgen's glue in front of it.

import type { EventKind, FromWorker, ToWorker } from "../messages";

declare const wasm_bindgen: {
  initSync(options: { module: WebAssembly.Module }): { memory: WebAssembly.Memory };
  answer(request: string, seconds: number, megabytes: number): void;
};

let memory: WebAssembly.Memory;
let panic: string | undefined;

const post = (message: FromWorker) => postMessage(message);

// web/worker/src/main.rs imports these.
Object.assign(self, {
  host: {
    sendEvent(kind: EventKind, event: string) {
      post({ kind, event, memoryBytes: memory.buffer.byteLength });
    },
    notePanic(message: string) {
      panic = message;
    },
  },
});

function explain(error: unknown): string {
  // Rust aborts without a panic only when it cannot allocate.
  const aborted = error instanceof WebAssembly.RuntimeError && /unreachable/i.test(error.message);
  if (aborted && panic === undefined) return "The engine ran out of memory. Try smaller sizes.";
  return `The engine crashed (${panic ?? error}). It has been restarted, and your text is kept.`;
}

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  try {
    if ("request" in data) wasm_bindgen.answer(data.request, data.seconds, data.megabytes);
    else memory = wasm_bindgen.initSync({ module: data }).memory;
  } catch (error) {
    post({ kind: "failure", reason: explain(error) });
  }
});
