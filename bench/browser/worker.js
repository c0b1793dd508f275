// Runs one task in the built site's worker, and prints its report as JSON with its times and memory added:
//   node bench/browser/worker.js COMMAND FILE [--size node=3] [--depth K] [--engine explicit]
//     [--safety-only] [--timeout SECONDS]

import { readFileSync } from "node:fs";
import { extname } from "node:path";
import { parseArgs } from "node:util";
import { launch, newProfile } from "../../tests/browser/support/chromium.js";
import { link, parseSizes, verdict } from "../../tests/browser/support/page.js";
import { serveSite } from "../../tests/browser/support/site.js";
import { watchWorkers } from "./memory.js";

const MOST_RUNS = 5;
const ENOUGH_SECONDS = 3;
const LANGUAGES = { ".ivy": "ivy", ".pyv": "mypyvy", ".mer": "mercury", ".lta": "threshold" };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    size: { type: "string", default: "" },
    depth: { type: "string" },
    engine: { type: "string" },
    "safety-only": { type: "boolean" },
    timeout: { type: "string", default: "Infinity" },
  },
});
const [command, file] = positionals;
const tasks = {
  check: "Check",
  explore: "Explore",
  minimize: values.size ? "Minimize" : "Cutoff",
  verify: { Verify: { smt2: false } },
  bmc: "Bmc",
  infer: { Infer: { method: "Auto" } },
  synthesize: { Synthesize: { all: false } },
};
const request = (job) => JSON.stringify({
  revision: 0,
  document: { language: LANGUAGES[extname(file)], text: readFileSync(file, "utf8") },
  settings: {
    sizes: parseSizes(values.size),
    depth: values.depth && Number(values.depth),
    options: { engine: values.engine, "safety-only": values["safety-only"] && "on" },
  },
  job,
});

/** In the page. */
function timeRun([json, limit]) {
  return new Promise((resolve, reject) => {
    const started = performance.now();
    const measured = (report) => ({
      ...report,
      seconds: (performance.now() - started) / 1000,
      bytes: Math.max(...globalThis.workerBytes.values()),
    });
    globalThis.finish = { reject, resolve: (report) => resolve(measured(report)) };
    globalThis.engine ??= new globalThis.Orrery.Engine(
      (event) => {
        const { Done: report } = JSON.parse(new TextDecoder().decode(event)).body;
        if (report) globalThis.finish.resolve(report);
      },
      (reason) => globalThis.finish.reject(new Error(reason)),
    );
    globalThis.engine.send(json, limit, 1024);
  });
}

const [site, browser] = await Promise.all([serveSite(), launch()]);
try {
  const page = await (await newProfile(browser, site, { serviceWorkers: "block" })).newPage();
  await page.goto(site.url + link("type t"));
  await verdict(page, "ok");
  await page.evaluate(watchWorkers);
  // As on the page, the worker has started and has read the text before it is asked for more.
  await page.evaluate(timeRun, [request({ Run: "Check" }), Infinity]);
  const runs = [];
  do runs.push(await page.evaluate(timeRun, [request({ Run: tasks[command] }), Number(values.timeout)]));
  while (runs.length < MOST_RUNS && runs.length * runs[0].seconds < ENOUGH_SECONDS);
  const seconds = Math.min(...runs.map((run) => run.seconds));
  console.log(JSON.stringify({ ...runs[0], first_seconds: runs[0].seconds, seconds }));
} finally {
  await browser.close();
  site.close();
}
