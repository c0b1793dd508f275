// The Step tab.

import assert from "node:assert/strict";
import { browserTest } from "./support/harness.js";
import { LOCK, assertAccessible, button, eventually, link, openTab, setSource, share } from "./support/page.js";
import { BROKEN_LOCK, LINKS, expectCount, expectText } from "./support/views.js";

const steps = (page) => page.getByTestId("timeline").getByRole("button");
const current = (page) => page.locator("[aria-current=step]");
const circles = (page) =>
  page.getByTestId("state").locator("rect.t-plain").evaluateAll((all) => all.map((it) => it.outerHTML));

browserTest("moves are taken, undone and redone, and survive in a link", async ({ open }) => {
  const page = await open(link(LOCK, { sizes: { node: 3 }, tab: "step" }));
  await expectText(page.getByTestId("disabled"), /receive needs message\(/);
  const places = await circles(page);
  assert.equal(places.length, 3);

  await page.getByRole("button", { name: /^send node\d, node1/ }).press("Enter");
  await expectText(current(page), /send/);
  assert.deepEqual(await circles(page), places);
  await expectCount(page.getByTestId("state").locator(".t-changed"), 1);
  await assertAccessible(page);
  await page.getByRole("button", { name: /^receive/ }).press("Enter");
  await button(page, "Table").click();
  await expectText(page.getByRole("row", { name: "has_lock" }).locator("ins"), /node1/);

  await button(page, "Undo").click();
  await expectText(current(page), /send/);
  await button(page, "Redo").click();
  await expectText(current(page), /receive/);
  const other = await open(await share(page));
  await expectCount(steps(other), 3);
  assert.deepEqual(await steps(other).allTextContents(), await steps(page).allTextContents());
});

browserTest("a counterexample opens as a run, which stops replaying once it is fixed", async ({ open }) => {
  const page = await open(link(BROKEN_LOCK, { sizes: { node: 3 } }));
  await button(page, "Show the trace").click();
  await expectCount(steps(page), 3);
  await expectText(page.getByTestId("breach"), /mutex is false for A = node\d, B = node\d/);
  await assertAccessible(page);
  await setSource(page, LOCK.replaceAll("receive", "take"));
  await expectText(page.getByTestId("step"), /not possible with this text/);
  await expectCount(page.getByTestId("breach"), 0);
});

browserTest("a random walk ends at a violation and a deadlock", async ({ open }) => {
  const page = await open(link(LINKS, { sizes: { node: 3 }, tab: "step" }));
  await button(page, "Random step").click();
  await expectCount(steps(page), 2);
  await button(page, "Random walk").click();
  await expectCount(steps(page), 7);
  await expectText(page.getByTestId("step"), /sparse is false.*deadlock/s);
  await button(page, "Restart").click();
  await expectCount(steps(page), 1);
});

browserTest("one of several initial states is picked", async ({ open }) => {
  const text = LINKS.replace("link(A, B) := false", "link(A, B) := link(A, B) & A ~= B");
  const page = await open(link(text, { sizes: { node: 2 }, tab: "step" }));
  await expectCount(page.getByTestId("initial"), 3);
  await assertAccessible(page);
  await button(page, "Start here: initial state 2").click();
  await expectCount(steps(page), 1);
});

browserTest("markup in a stored run, a formula or a name stays text", async ({ open }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const text = `${LINKS.replace("type node", "type node\nrelation (A:node < B:node)\naxiom ~(A:node < B)")}# ${markup}`;
  const trace = [{ action: "init" }, { action: markup, arguments: { a: "</svg><img src=x>" } }];
  const page = await open(link(text, { name: markup, sizes: { node: 2 }, tab: "step", trace }));
  await expectText(page.getByTestId("step"), /goes on with <img src=x onerror=alert\(1\)>\(<\/svg><img src=x>\)/);
  await expectText(page.locator(".legend"), /</);
  await openTab(page, "States");
  await page.getByRole("textbox", { name: "Highlight" }).fill(markup);
  await eventually(async () => assert.notEqual(await page.locator(".highlight output").textContent(), ""));
  await expectCount(page.locator("img"), 0);
});
