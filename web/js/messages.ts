// What passes between the page and an engine worker. Requests and events are the engine's JSON.

export interface Order {
  request: string;
  seconds: number;
  megabytes: number;
}

/** The first message is the compiled engine. Every later one is an order. */
export type ToWorker = WebAssembly.Module | Order;

export type EventKind = "progress" | "partial" | "final";

export type FromWorker =
  | { kind: EventKind; event: string; memoryBytes: number }
  | { kind: "failure"; reason: string };
