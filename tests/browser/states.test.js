// The States tab.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { browserTest } from "./support/harness.js";
import { LOCK, assertAccessible, button, eventually, example, link } from "./support/page.js";
import { BROKEN_LOCK, LINKS, expectCount, expectText } from "./support/views.js";

const nodes = (page, kind = "") => page.getByTestId("graph").locator(`.node${kind}`);
const camera = (page) => page.getByTestId("graph").locator("svg > g").getAttribute("transform");

async function save(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return readFileSync(await download.path(), "utf8");
}

browserTest("an orbit opens into its members, and the full graph has them all", async ({ open }) => {
  const page = await open(link(LOCK, { sizes: { node: 3 } }));
  await expectCount(nodes(page), 7);
  const sizes = await nodes(page).evaluateAll((all) => all.map((node) => Number(node.dataset.size)));
  assert.equal(sizes.reduce((a, b) => a + b), 36);

  await nodes(page).nth(sizes.indexOf(6)).click();
  await expectCount(page.getByTestId("member"), 6);
  await button(page, "Table").click();
  await expectCount(page.getByTestId("member").locator("table"), 6);
  assert.equal(new Set(await page.getByTestId("member").locator("table").allTextContents()).size, 6);
  await assertAccessible(page);

  await button(page, "All states").click();
  await expectCount(nodes(page), 36);
  await expectCount(page.locator(".ring"), 6);
});

browserTest("a formula highlights nodes, and the legend hides a symbol", async ({ open }) => {
  const page = await open(link(LOCK, { sizes: { node: 3 } }));
  const field = page.getByRole("textbox", { name: "Highlight" });
  await field.fill("exists N. has_lock(N)");
  await expectCount(nodes(page, ".matched"), 2);
  await field.fill("has_lok(N)");
  await expectText(page.locator(".highlight output"), /has_lok/);
  await expectCount(nodes(page, ".unmatched"), 0);

  const badges = page.getByTestId("graph").getByText("has_lock");
  await expectCount(badges, 2);
  await button(page, "has_lock").click();
  await expectCount(badges, 0);
});

browserTest("the graph pans, zooms, fits and is walked by keyboard", async ({ open }) => {
  const page = await open(link(LOCK, { sizes: { node: 3 } }));
  const graph = page.getByTestId("graph");
  await expectCount(nodes(page), 7);
  await expectCount(page.getByTestId("member"), 3);
  const fitted = await camera(page);
  const { x, y } = await graph.boundingBox();
  const drag = async () => {
    await page.mouse.move(x + 20, y + 20);
    await page.mouse.down();
    await page.mouse.move(x + 120, y + 60, { steps: 3 });
    await page.mouse.up();
  };
  for (const move of [drag, () => page.mouse.wheel(0, -300), () => graph.press("-")]) {
    await move();
    await eventually(async () => assert.notEqual(await camera(page), fitted));
    await graph.press("0");
    await eventually(async () => assert.equal(await camera(page), fitted));
  }

  await graph.press("ArrowRight");
  await graph.press("ArrowRight");
  await expectText(page.getByTestId("orbit"), /reached in 2 steps/);
  await button(page, "Step from here").press("Enter");
  await expectCount(page.getByTestId("timeline").getByRole("button"), 3);
});

browserTest("violations and the frontier are marked in words", async ({ open }) => {
  const page = await open(link(BROKEN_LOCK, { sizes: { node: 2 }, depth: 2 }));
  await expectCount(nodes(page, ".violating"), 1);
  await expectText(page.getByTestId("breach"), /mutex is false for A = node\d, B = node\d/);
  await expectText(nodes(page, ".violating"), /✕/);
  await nodes(page, ".frontier:not(.violating)").first().click();
  await expectText(page.getByTestId("orbit"), /frontier/);
});

browserTest("a large graph is a neighbourhood that expands", async ({ open }) => {
  const page = await open(link(LINKS, { sizes: { node: 5 }, options: { engine: "explicit" } }), { colorScheme: "dark" });
  await expectText(page.getByTestId("neighbourhood"), /of 9,608 orbits/);
  await expectCount(page.locator(".histogram .bars span"), 21);
  await expectCount(nodes(page, ".violating"), 1);
  const before = await nodes(page).count();
  // The view opens on the violation, so the first layers are out of the pointer's reach.
  await page.locator(".expander").first().dispatchEvent("click");
  await eventually(async () => assert.ok((await nodes(page).count()) > before));
  await assertAccessible(page);
  await button(page, "Fold all").click();
  await expectCount(nodes(page), before);
});

browserTest("the first node stays in sight when the graph's room shrinks", async ({ open }) => {
  const page = await open(link(example("paxos.ivy")), { viewport: { width: 1440, height: 1200 } });
  await expectText(page.getByTestId("neighbourhood"), /Showing/);
  await page.setViewportSize({ width: 1440, height: 900 });
  await eventually(async () => {
    const [frame, node] = await Promise.all([page.getByTestId("graph").boundingBox(), nodes(page).first().boundingBox()]);
    assert.ok(frame.height < 450 && node.y >= frame.y && node.y + node.height <= frame.y + frame.height);
  });
});

browserTest("the graph is saved as SVG and as DOT", async ({ open }) => {
  const page = await open(link(LOCK, { sizes: { node: 3 } }));
  await expectCount(nodes(page), 7);
  const headings = await page.evaluate((svg) => {
    const file = new DOMParser().parseFromString(svg, "image/svg+xml");
    return [...file.querySelectorAll("text, parsererror")].map((it) => it.textContent);
  }, await save(page, "Download as SVG"));
  assert.equal(headings.filter((text) => /^orbit \d$/.test(text)).length, 7);
  assert.ok(!headings.some((text) => /error/.test(text)));
  assert.equal((await save(page, "Download as DOT")).match(/^ {2}s\d \[label/gm).length, 7);
});
