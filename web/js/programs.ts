// Downloads the engine. It comes as two programs: a small one that gives a first visit its first
// result, and the whole one, which follows it.

export interface Program {
  script: string;
  module: WebAssembly.Module;
}

export type Edition = "basic" | "whole";

/** The whole engine waits this long after a first answer, so as not to hold up the first result. */
const HEAD_START_MILLIS = 1000;

// They stay in memory: a fresh worker then starts at once, even offline or after a redeploy.
const programs = new Map<Edition, Promise<Program>>();
/** A returning visitor has only the whole engine stored, and may be offline. */
let isWholeAtHand = Boolean(navigator.serviceWorker?.controller);
let announceWhole: () => void;

/** Resolves when the page has nothing left to download. */
export const downloaded = new Promise<void>((resolve) => (announceWhole = resolve));

async function download(address: string): Promise<Response> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${response.status} for ${address}`);
  return response;
}

async function compile(edition: Edition): Promise<Program> {
  const name = document.querySelector<HTMLMetaElement>(`meta[name=orrery-${edition}]`)!.content;
  const [script, module] = await Promise.all([
    download(`${name}.js`).then((response) => response.text()),
    // Unlike `compileStreaming`, this does not need the server to know WebAssembly's media type.
    download(`${name}.wasm`).then(async (it) => WebAssembly.compile(await it.arrayBuffer())),
  ]);
  if (edition === "whole") {
    isWholeAtHand = true;
    announceWhole();
  }
  return { script: URL.createObjectURL(new Blob([script], { type: "text/javascript" })), module };
}

export function program(edition: Edition): Promise<Program> {
  if (!programs.has(edition)) {
    const loading = compile(edition);
    programs.set(edition, loading);
    // The next request tries again.
    loading.catch(() => programs.delete(edition));
  }
  return programs.get(edition)!;
}

export function editionFor(isBasic: boolean): Edition {
  return isBasic && !isWholeAtHand ? "basic" : "whole";
}

export function fetchWholeSoon(): void {
  if (!programs.has("whole")) setTimeout(program, HEAD_START_MILLIS, "whole");
}

// What a link needs is not known until the page has read it.
if (isWholeAtHand || !location.hash) void program(editionFor(true));
