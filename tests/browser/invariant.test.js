// The Invariant tab.

import assert from "node:assert/strict";
import { browserTest } from "./support/harness.js";
import { LOCK, assertAccessible, button, eventually, link, openTab, verdict } from "./support/page.js";
import { expectCount, expectOutcome, expectText } from "./support/views.js";

// While `d` is set the other three agree, which implications can say going round either way.
const TIED = `#lang ivy1.7
relation a
relation b
relation c
relation d
after init { assume d -> (a & b & c) | (~a & ~b & ~c) }
`;

const clauses = (page) => page.getByTestId("invariant");

browserTest("a clause of R_min shows what it forbids and excludes", async ({ open }) => {
  const page = await open(link(LOCK, { sizes: { node: 3 }, tab: "invariant" }));
  await expectCount(clauses(page), 4);
  await expectText(page.getByTestId("pipeline"), /^36reachable states.*4in the cover$/);
  await button(page, "Typeset").click();
  await expectCount(clauses(page).filter({ hasText: /[∀∃]/ }), 4);

  await clauses(page).filter({ hasText: /^∃/ }).click();
  const detail = page.getByTestId("clause-detail");
  await expectCount(detail.locator(".prime").getByRole("img").getByText("has_lock"), 3);
  // The token is nowhere, and any node may have held it first.
  await expectText(detail, /excludes 3 states at node=3, of which 3 would pass/);
  await detail.getByRole("img", { name: "only this clause" }).waitFor();
  await assertAccessible(page);
});

browserTest("the cutoff search fills its table, and its clauses prove the lock once inserted", async ({ open }) => {
  const page = await open(link(LOCK, { tab: "invariant" }), { colorScheme: "dark" });
  await expectCount(clauses(page), 4);
  await button(page, "Search for the cutoff").click();
  await verdict(page, "proved");
  await expectCount(page.getByTestId("cutoff").locator("tr.chosen"), 1);
  assert.ok((await page.getByTestId("cutoff").locator("tbody tr").count()) > 1);
  await assertAccessible(page);

  await button(page, "Insert into source").click();
  await openTab(page, "Proof");
  await expectOutcome(page.getByTestId("proof"), "proved");
  await expectCount(page.getByTestId("grid").locator("tbody tr"), 5);
});

browserTest("tied solutions can be compared", async ({ open }) => {
  const page = await open(link(TIED, { tab: "invariant" }));
  await expectText(page.getByTestId("ties"), /2 solutions tie/);
  const first = await clauses(page).allTextContents();
  await page.getByTestId("ties").getByRole("button", { name: "2" }).click();
  await eventually(async () => assert.notDeepEqual(await clauses(page).allTextContents(), first));
  const changed = (await clauses(page).allTextContents()).filter((text) => !first.includes(text));
  await expectCount(page.getByText("differs"), changed.length);
});

browserTest("under a depth bound there is no R_min, and the tab says why", async ({ open }) => {
  const page = await open(link(LOCK, { depth: 1, tab: "invariant" }));
  await expectText(page.getByRole("tabpanel"), /Lift the depth bound/);
  await expectCount(clauses(page), 0);
});
