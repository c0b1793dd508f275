// One engine worker at a time, replaced whenever it is cancelled, crashes or has grown large.

import type { FromWorker, Order } from "./messages";

/** Progress and partial reports reach the page this often at most, the latest of each. */
const NEWS_MILLIS = 100;
/** How long after its time limit a worker that has not answered is ended. */
const GRACE_SECONDS = 15;
/** WebAssembly memory never shrinks, so only a fresh worker gives it back. */
const RECYCLE_BYTES = 128 << 20;

interface Code {
  script: string;
  module: WebAssembly.Module;
}

async function download(address: string): Promise<Response> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${response.status} for ${address}`);
  return response;
}

// Both parts stay in memory: a fresh worker then starts at once, even offline or after a redeploy.
async function load(): Promise<Code> {
  const name = document.querySelector<HTMLMetaElement>("meta[name=orrery-worker]")!.content;
  const [script, module] = await Promise.all([
    download(`${name}.js`).then((response) => response.text()),
    // Unlike `compileStreaming`, this does not need the server to know WebAssembly's media type.
    download(`${name}.wasm`).then(async (it) => WebAssembly.compile(await it.arrayBuffer())),
  ]);
  return { script: URL.createObjectURL(new Blob([script], { type: "text/javascript" })), module };
}

const code = load();

export class Engine {
  private worker: Promise<Worker> = this.spawn();
  /** Ends all listening to the present worker. */
  private listening = new AbortController();
  private order: Order | undefined;
  private readonly news = new Map<string, string>();
  private newsTimer: number | undefined;
  private watchdog: number | undefined;

  constructor(
    private readonly onEvent: (event: string) => void,
    private readonly onFailure: (reason: string) => void,
  ) {}

  send(request: string, seconds: number, megabytes: number): void {
    this.cancel();
    const order = (this.order = { request, seconds, megabytes });
    this.worker.then(
      (worker) => this.order === order && this.begin(worker, order),
      (error) => this.fail(`The engine could not be loaded (${error}). Reload the page.`),
    );
  }

  cancel(): void {
    if (this.order) this.replace();
  }

  private async spawn(): Promise<Worker> {
    const { script, module } = await code;
    const worker = new Worker(script);
    worker.postMessage(module);
    return worker;
  }

  private begin(worker: Worker, order: Order): void {
    const { signal } = this.listening;
    worker.addEventListener("message", ({ data }) => this.receive(data), { signal });
    worker.addEventListener("error", () => this.fail("The engine stopped working."), { signal });
    worker.postMessage(order);
    if (Number.isFinite(order.seconds)) {
      const late = () => this.fail("No answer: the time limit was reached.");
      this.watchdog = setTimeout(late, (order.seconds + GRACE_SECONDS) * 1000);
    }
  }

  private receive(message: FromWorker): void {
    if (message.kind === "failure") {
      this.fail(message.reason);
    } else if (message.kind === "final") {
      if (message.memoryBytes > RECYCLE_BYTES) this.replace();
      else this.forgetOrder();
      this.onEvent(message.event);
    } else {
      if (this.news.size === 0) this.newsTimer = setTimeout(() => this.tellNews(), NEWS_MILLIS);
      this.news.set(message.kind, message.event);
    }
  }

  private tellNews(): void {
    for (const [kind, event] of this.news) {
      this.news.delete(kind);
      this.onEvent(event);
    }
  }

  private fail(reason: string): void {
    this.tellNews();
    this.replace();
    this.onFailure(reason);
  }

  private replace(): void {
    this.forgetOrder();
    this.worker.then((worker) => worker.terminate(), () => {});
    this.worker = this.spawn();
  }

  private forgetOrder(): void {
    this.order = undefined;
    this.news.clear();
    clearTimeout(this.newsTimer);
    clearTimeout(this.watchdog);
    this.listening.abort();
    this.listening = new AbortController();
  }
}
