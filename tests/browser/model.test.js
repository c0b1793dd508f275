// The Model tab, and the other tabs on a language that is not first-order.

import { browserTest } from "./support/harness.js";
import { assertAccessible, example, link, openTab } from "./support/page.js";
import { expectOutcome, expectText } from "./support/views.js";

browserTest("a Mercury model has its diagram, its failing property and its graph", async ({ open }) => {
  const page = await open(link(example("replicated_store_bug.mer"), { tab: "model" }));
  await expectText(page.getByTestId("model").getByRole("img").first(), /Paused/);
  await assertAccessible(page);

  await openTab(page, "Proof");
  await expectOutcome(page.getByTestId("proof"), "violated");
  await assertAccessible(page);
  await page.getByRole("button", { name: "Step through it" }).first().click();
  await page.getByTestId("step").getByTestId("breach").first().waitFor();
  await openTab(page, "States");
  await page.locator(".node.violating").first().waitFor();
});
