import assert from "node:assert/strict";
import { browserTest } from "./support/harness.js";
import { assertAccessible, button, eventually, example, link, setSource, share, verdict } from "./support/page.js";

const BEN_OR = example("ben_or.lta");

const property = (page, name) =>
  page.getByTestId("property").filter({ has: page.getByRole("button", { name, exact: true }) });

function outcome(page, name, word) {
  return eventually(async () => assert.equal(await property(page, name).getAttribute("data-outcome"), word));
}

browserTest("Ben-Or's agreement is proved, and fails at n=5, t=1, f=1 once 4*t < n is enough", async ({ open }) => {
  const page = await open(link(BEN_OR));
  await verdict(page, "holds", /n=6, t=1, f=1/);
  await button(page, "Prove it for all sizes").click();
  await outcome(page, "agreement", "proved");
  const agreement = property(page, "agreement");
  await agreement.getByText("The guard automaton", { exact: true }).waitFor();
  await agreement.getByText("Refinement 1", { exact: true }).waitFor();

  await setSource(page, BEN_OR.replace("5*t < n", "4*t < n"));
  await outcome(page, "agreement", "violated");
  await agreement.getByText("first at n=5, t=1, f=1").waitFor();
  const flow = agreement.getByRole("img", { name: "The processes, layer by layer" });
  assert.match(await flow.textContent(), /R\.decide0.*R\.decide1|R\.decide1.*R\.decide0/s);
  await assertAccessible(page);

  await agreement.getByRole("button", { name: "Step through it" }).click();
  const judgement = /this run violates .*agreement/;
  await page.getByText(judgement).waitFor();
  await (await open(await share(page))).getByText(judgement).waitFor();
});

browserTest("a run that never decides is drawn with its loop", async ({ open }) => {
  const page = await open(link(example("ben_or_unlucky.lta"), { tab: "proof" }));
  await outcome(page, "termination", "violated");
  await property(page, "termination").getByText("for ever", { exact: true }).waitFor();
});

browserTest("the layered automaton is drawn with its guards", async ({ open }) => {
  const page = await open(link(example("reliable_broadcast.lta"), { tab: "model" }));
  const drawing = page.getByRole("img", { name: "The layered automaton" });
  assert.match(await drawing.textContent(), /S\.echo \+ S\.acc \+ f >= n - t/);
});

browserTest("an assumption with no run is warned of", async ({ open }) => {
  const text = example("reliable_broadcast.lta").replace("S.heard: S.wait == 0", "S.heard: S.wait > n");
  const page = await open(link(text, { tab: "proof" }));
  await property(page, "correctness").getByText("no run satisfies its assumptions").waitFor();
});
