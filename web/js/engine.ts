// One engine worker at a time, replaced whenever it is cancelled, crashes or has grown large.

import type { FromWorker, Order } from "./messages";
import { type Edition, editionFor, fetchWholeSoon, program } from "./programs";

/** Progress and partial reports reach the page this often at most, the latest of each. */
const NEWS_MILLIS = 100;
/** How long after its time limit a worker that has not answered is ended. */
const GRACE_SECONDS = 15;
/** WebAssembly memory never shrinks, so only a fresh worker gives it back. */
const RECYCLE_BYTES = 128 << 20;

async function spawn(edition: Edition): Promise<Worker> {
  const { script, module } = await program(edition);
  const worker = new Worker(script);
  worker.postMessage(module);
  return worker;
}

export class Engine {
  private worker: Promise<Worker> | undefined;
  private edition: Edition | undefined;
  /** Ends all listening to the present worker. */
  private listening = new AbortController();
  private order: Order | undefined;
  private readonly news = new Map<string, Uint8Array>();
  private newsTimer: number | undefined;
  private watchdog: number | undefined;

  constructor(
    private readonly onEvent: (event: Uint8Array) => void,
    private readonly onFailure: (reason: string) => void,
  ) {}

  /** `isBasic` says that the small edition of the engine can answer. */
  send(request: string, seconds: number, megabytes: number, isBasic = false): void {
    this.cancel();
    if (!this.worker || (!isBasic && this.edition === "basic")) this.replace(isBasic);
    const order = (this.order = { request, seconds, megabytes });
    this.worker!.then(
      (worker) => this.order === order && this.begin(worker, order),
      (error) => this.order === order && this.failToLoad(error),
    );
  }

  cancel(): void {
    if (this.order) this.replace();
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
      fetchWholeSoon();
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

  private failToLoad(error: unknown): void {
    this.forgetOrder();
    this.worker = undefined;
    this.onFailure(`The engine could not be downloaded (${error}). Press Run, or reload the page.`);
  }

  private replace(isBasic = this.edition === "basic"): void {
    this.forgetOrder();
    this.worker?.then((worker) => worker.terminate(), () => {});
    this.edition = editionFor(isBasic);
    this.worker = spawn(this.edition);
    // The next order reports a failure.
    this.worker.catch(() => {});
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
