import assert from "node:assert/strict";
import { browserTest } from "./support/harness.js";
import { button, eventually, example, link, openTab, setSource, verdict } from "./support/page.js";

browserTest("the Mercury store is proved, broken and stepped through", async ({ open }) => {
  const store = example("replicated_store.mer");
  const page = await open(link(store, { language: "mercury" }));
  await verdict(page, "holds", /n=3/);
  await button(page, "Prove it for all sizes").click();
  await verdict(page, "proved", /every number of processes/);

  // Only the primary now clears its counter to 1.
  await setSource(page, store.replace("value := 0", "value := 1"));
  await verdict(page, "violated", /sameValue/);
  await button(page, "Show the trace").click();
  const steps = page.getByTestId("timeline").getByRole("button");
  const state = page.getByTestId("state");
  await eventually(async () => assert.equal(await steps.count(), 4));
  for (const [index, shown] of ["Electing", "Serving", "Replicating", "value=1"].entries()) {
    await steps.nth(index).click();
    await state.getByText(shown).first().waitFor();
  }
  await page.getByTestId("step").getByText("✕ sameValue").first().waitFor();
});

browserTest("a Mercury sketch is completed in the editor and then proved", async ({ open }) => {
  const page = await open(link(example("lock_service_sketch.mer"), { language: "mercury" }));
  await verdict(page, "ok", /4 holes and 128 completions/);
  await openTab(page, "Proof");
  await button(page, "List completions").click();
  await verdict(page, "reachable", /4 solutions/);
  assert.equal(await page.getByTestId("completion").count(), 4);
  await button(page, "Fill the holes").first().click();
  await verdict(page, "proved");
  await page.getByTestId("editor").getByText("lose: goto Taken").waitFor();
});
