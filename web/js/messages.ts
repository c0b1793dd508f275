// What passes between the page and an engine worker. Requests and events are the engine's JSON.
// An event may take megabytes, so it stays in UTF-8 and is handed over without a copy.

export interface Order {
  request: string;
  seconds: number;
  megabytes: number;
}

/** The first message is the compiled engine. Every later one is an order. */
export type ToWorker = WebAssembly.Module | Order;

export type EventKind = "progress" | "partial" | "final";

export type FromWorker =
  | { kind: EventKind; event: Uint8Array; memoryBytes: number }
  | { kind: "failure"; reason: string };
