// The engine arrives in two parts: a small one for the first result, and then the whole.

import assert from "node:assert/strict";
import { browserTest } from "./support/harness.js";
import { button, example, link, verdict } from "./support/page.js";
import { expectOutcome } from "./support/views.js";

const engines = (site) => [...site.served].flatMap((name) => name.match(/^(basic|whole)-.*wasm/)?.[1] ?? []);

browserTest("the first result does not wait for the provers, and a proof does", async ({ open, site }) => {
  const release = site.hold(/^whole-/);
  const page = await open();
  await verdict(page, "holds", /4 clauses/);
  await page.getByTestId("graph").locator(".node").first().waitFor();
  await button(page, "Prove it for all sizes").click();
  assert.deepEqual(engines(site), ["basic"]);
  release();
  await expectOutcome(page.getByTestId("proof"), "not-inductive");
});

browserTest("a link in another language skips the small engine", async ({ open, site }) => {
  await verdict(await open(link(example("lock_service.mer"))), "holds");
  assert.deepEqual(engines(site), ["whole"]);
});

browserTest("a download that failed is tried again by Run", async ({ open, site }) => {
  const page = await open("", {}, () => {
    const working = fetch;
    globalThis.fetch = (to) => (String(to).startsWith("whole-") && !globalThis.mended ? Promise.reject(new Error("no network")) : working(to));
  });
  await page.goto(site.url + link(example("lock_service.mer")));
  await verdict(page, "unknown", /could not be downloaded/);
  await page.evaluate(() => (globalThis.mended = true));
  await button(page, "Run").click();
  await verdict(page, "holds");
});
