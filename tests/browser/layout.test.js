// No label overlaps another or is cut off, in any tab.

import assert from "node:assert/strict";
import { browserTest } from "./support/harness.js";
import { clashes } from "./support/layout.js";
import { catalogue, example, link, openTab, verdict } from "./support/page.js";

const FILES = ["paxos.ivy", "sharded_store_phases.pyv", "replicated_store_bug.mer", "ben_or_bug.lta"];

/** In the page. */
function isSettled() {
  const waits = [...document.querySelectorAll(".placeholder")].some((it) => it.textContent.endsWith("…"));
  return !waits && !document.querySelector(".spinner, [aria-busy=true], .stale");
}

browserTest("labels keep apart on a desk and on a phone", async ({ open, site }) => {
  const page = await open();
  for (const { file, sizes, verdict: expected } of catalogue().filter((it) => FILES.includes(it.file))) {
    await page.goto(site.url + link(example(file), { name: file, sizes }));
    await page.waitForFunction((name) => document.title.startsWith(name), file);
    await verdict(page, expected);
    for (const tab of await page.getByRole("tab").allTextContents()) {
      await openTab(page, tab);
      await page.waitForFunction(isSettled);
      for (const width of [390, 1440]) {
        await page.setViewportSize({ width, height: 900 });
        assert.deepEqual(await page.evaluate(clashes), [], `${file}, ${tab}, ${width} pixels`);
      }
    }
  }
  await page.locator("svg.scene text").first().evaluate((label) => label.after(label.cloneNode(true)));
  assert.equal((await page.evaluate(clashes)).length, 1);
});
