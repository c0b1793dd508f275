// Measures how the built site feels, and prints the rows of a Markdown table.

import { gzipSync } from "node:zlib";
import { launch, newProfile } from "../../tests/browser/support/chromium.js";
import { GRAPHS, button, editor, example, link, startHugeRun, verdict } from "../../tests/browser/support/page.js";
import { serveSite } from "../../tests/browser/support/site.js";
import { watchWorkers } from "./memory.js";

/** As in web/app/src/session/controller.rs. */
const TYPING_PAUSE_MILLIS = 150;

/** At node=10 it has 286 orbits, with many arrows between them. */
const FLAGS = `#lang ivy1.7
type node
relation asked(N:node)
relation told(N:node)
after init { asked(N) := false; told(N) := false; }
action ask(n:node) = { require ~asked(n); asked(n) := true; }
action tell(n:node) = { require ~told(n); told(n) := true; }
export ask
export tell
`;

/** At node=23 it has 300 orbits, each with a large picture. */
const STAGES = FLAGS.replace("require ~told(n)", "require asked(n) & ~told(n)");

const [site, browser] = await Promise.all([serveSite(), launch()]);
const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);
const millis = (value) => `${value.toFixed(0)} ms`;
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(2)} MB`;

function medianAndWorst(times) {
  const sorted = times.toSorted((a, b) => a - b);
  return `${millis(sorted[sorted.length >> 1])} (worst ${millis(sorted.at(-1))})`;
}

/** In the page: resolves once a verdict on the current text is drawn, and nothing is dimmed. */
function defineFresh() {
  const isFresh = () => document.querySelector("[data-verdict]") && !document.querySelector(".stale");
  globalThis.fresh = async () => {
    do await new Promise(requestAnimationFrame);
    while (!isFresh());
  };
}

async function onPage(measure, ...scripts) {
  const context = await newProfile(browser, site, { serviceWorkers: "block" });
  await Promise.all([defineFresh, ...scripts].map((script) => context.addInitScript(script, TYPING_PAUSE_MILLIS)));
  const page = await context.newPage();
  await page.goto(site.url);
  await verdict(page, "holds");
  await measure(page);
  await context.close();
}

/** From the next such event until the page is fresh again. */
async function timeFrom(page, type, act) {
  await page.evaluate((name) => {
    globalThis.timing = new Promise((resolve) => {
      const time = ({ timeStamp }) => globalThis.fresh().then(() => resolve(performance.now() - timeStamp));
      addEventListener(name, time, { once: true });
    });
  }, type);
  await act();
  return page.evaluate(() => globalThis.timing);
}

/** A first visit, up to its verdict and its graph. */
async function download(title, fragment, target) {
  const context = await newProfile(browser, site);
  const page = await context.newPage();
  site.served.clear();
  await page.goto(site.url + fragment);
  await verdict(page, "holds");
  await page.getByTestId("graph").locator(".node").first().waitFor();
  const bytes = [...site.served].reduce((sum, name) => sum + gzipSync(site.files.get(name)).length, 0);
  row(`Download until the first result, gzip: ${title}`, megabytes(bytes), target);
  await context.close();
}

async function keystrokes(page) {
  await editor(page).press("ControlOrMeta+End");
  const times = [];
  while (times.length < 21) {
    times.push((await timeFrom(page, "input", () => page.keyboard.press("#"))) - TYPING_PAUSE_MILLIS);
  }
  row("Keystroke to fresh result on the lock, less the typing pause", medianAndWorst(times), "100 ms");
}

async function stops(page) {
  const times = [];
  while (times.length < 5) {
    await startHugeRun(page);
    times.push(await timeFrom(page, "click", () => button(page, "Stop").click()));
    await button(page, "New").click();
    await verdict(page, "ok");
  }
  row("Stop", medianAndWorst(times), "100 ms");
}

/** Its wall time and its CPU time. */
async function longestTask(page, fragment) {
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline"] });
  await page.evaluate((to) => (location.hash = to), fragment);
  await page.getByTestId("verdict").getByText(/\d{3},\d{3} states/).first().waitFor();
  await page.evaluate(() => globalThis.fresh());
  await page.waitForTimeout(2000);
  const events = JSON.parse(await browser.stopTracing()).traceEvents;
  const threads = events.filter(({ args }) => args?.name === "CrRendererMain").map(({ tid }) => tid);
  const tasks = events.filter(({ name, tid }) => name === "RunTask" && threads.includes(tid));
  return ["dur", "tdur"].map((field) => tasks.reduce((most, task) => Math.max(most, task[field] ?? 0), 0) / 1000);
}

async function longestTasks(title, fragment) {
  const visits = [];
  while (visits.length < 5) await onPage(async (page) => visits.push(await longestTask(page, fragment)));
  const cpu = millis(Math.max(...visits.map(([, time]) => time)));
  row(`Longest main-thread task, ${title}`, `${medianAndWorst(visits.map(([wall]) => wall))}, at most ${cpu} of CPU`, "50 ms");
}

/** In the page: notes its own WebAssembly memory, and skips the typing pause to save minutes. */
function watchMemory(pause) {
  addEventListener("TrunkApplicationStarted", ({ detail }) => (globalThis.pageMemory = detail.wasm.memory));
  const later = setTimeout;
  globalThis.setTimeout = (run, delay, ...rest) => later(run, delay === pause ? 0 : delay, ...rest);
}

async function memory(page) {
  const inspector = await page.context().newCDPSession(page);
  const bytesAfter = async (edits) => {
    for (let edit = 0; edit < edits; edit++) {
      await timeFrom(page, "keydown", () => page.keyboard.press(edit % 2 ? "Backspace" : "#"));
    }
    await inspector.send("HeapProfiler.collectGarbage");
    const { usedSize, embedderHeapUsedSize } = await inspector.send("Runtime.getHeapUsage");
    const wasm = await page.evaluate(() => [globalThis.pageMemory.buffer.byteLength, ...globalThis.workerBytes.values()]);
    return megabytes(wasm.reduce((sum, bytes) => sum + bytes, usedSize + embedderHeapUsedSize));
  };
  await editor(page).press("ControlOrMeta+End");
  row("Memory of page and workers, before and after 1,000 edits", `${await bytesAfter(100)}, ${await bytesAfter(1000)}`, "flat");
}

try {
  const options = { engine: "explicit" };
  await download("the front page, or an Ivy or mypyvy link", "", "1.5 MB");
  await download("a Mercury or threshold link", link(example("lock_service.mer")), "-");
  await onPage(keystrokes);
  await longestTasks("exploring 33 million states", link(GRAPHS, { sizes: { node: 5 }, options }));
  await longestTasks("showing 286 orbits of 10 nodes", link(FLAGS, { sizes: { node: 10 } }));
  await longestTasks("showing 300 orbits of 23 nodes", link(STAGES, { sizes: { node: 23 } }));
  await onPage(stops);
  await onPage(memory, watchMemory, watchWorkers);
} finally {
  await browser.close();
  site.close();
}
