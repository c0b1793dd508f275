import assert from "node:assert/strict";
import { browserTest } from "./support/harness.js";
import {
  GRAPHS, LOCK, append, button, catalogue, editor, eventually, example, link, openTab, setSize, setSource, source, startHugeRun, verdict,
} from "./support/page.js";
import { BROKEN_LOCK } from "./support/views.js";

browserTest("edit the lock, resize it, break it, and stop a huge run", async ({ open }) => {
  const page = await open();
  await verdict(page, "holds", /node=3.*36 states in 7 orbits/);

  await append(page, "invariant [in_flight] message(A, B) -> ~has_lock(C)\n");
  await button(page, "Increase node").click();
  await verdict(page, "holds", /in_flight.*node=4.*80 states in 7 orbits/);
  await eventually(async () => assert.equal(await page.getByTestId("graph").getAttribute("data-nodes"), "7"));
  await openTab(page, "Invariant");
  await eventually(async () => assert.equal(await page.getByTestId("invariant").count(), 4));

  await setSource(page, BROKEN_LOCK);
  await setSize(page, "node", 3);
  await verdict(page, "violated", /mutex is violated after 2 steps/);
  await button(page, "Show the trace").click();
  await page.getByRole("tabpanel", { name: "Step" }).getByText("receive").first().waitFor();

  await startHugeRun(page);
  await button(page, "Stop").click();
  await verdict(page, "unknown", /Stopped/);
  await setSource(page, LOCK);
  await setSize(page, "node", 2);
  await verdict(page, "holds", /node=2/);
});

browserTest("a verdict is never shown for text that it did not judge", async ({ open }) => {
  const page = await open();
  await verdict(page, "holds");
  await editor(page).press("ControlOrMeta+End");
  const afterEdit = await page.evaluate(async () => {
    document.execCommand("insertText", false, "invariant false");
    await new Promise(requestAnimationFrame);
    return document.querySelector("[data-testid=verdict]").dataset.verdict ?? "none";
  });
  assert.notEqual(afterEdit, "holds");
  await verdict(page, "violated", /initial state/);
});

browserTest("the banner leads from a depth bound to every depth, and on to a proof", async ({ open }) => {
  const proof = `
invariant message(A, B) -> ~has_lock(C)
invariant message(A, B) & message(C, D) -> A = C & B = D`;
  const page = await open(link(LOCK + proof, { depth: 1 }));
  await verdict(page, "bounded", /deeper/i);
  await button(page, "Explore every depth").click();
  await verdict(page, "holds");
  await button(page, "Prove it for all sizes").click();
  await verdict(page, "proved");
  await button(page, "Increase node").click();
  await verdict(page, "holds", /node=4/);
  await button(page, "See the proof for all sizes").waitFor();
});

browserTest("a size past the limit is refused by name, and a renamed sort drops its size", async ({ open }) => {
  const page = await open();
  await setSize(page, "node", 256);
  await verdict(page, "unknown", /limit of 255/);
  await setSource(page, LOCK.replaceAll(/\bnode\b/g, "peer"));
  await verdict(page, "holds", /peer=3/);
});

browserTest("a crashed worker is replaced, and the text is kept", async ({ open }) => {
  const page = await open();
  await verdict(page, "holds");
  const breakClock = () => {
    performance.now = () => {
      throw new Error("planted fault");
    };
  };
  await Promise.all(page.workers().map((worker) => worker.evaluate(breakClock)));
  await append(page, "# still here");
  await verdict(page, "unknown", /crashed.*planted fault/);
  assert.equal(await source(page), `${LOCK}# still here`);
  await button(page, "Run").click();
  await verdict(page, "holds");
  await page.locator(".token-comment", { hasText: "still here" }).waitFor();
});

browserTest("a run past the memory budget says so", async ({ open }) => {
  const page = await open();
  await button(page, "Options").click();
  await button(page, "64 MB").click();
  await page.keyboard.press("Escape");
  // The ballast makes each state large, so that memory fills in seconds.
  const ballast = "relation ballast(A:node, B:node, C:node, D:node)\nafter init { ballast(A, B, C, D) := false }";
  const heavy = link(`${GRAPHS}\n${ballast}`, { sizes: { node: 11 }, options: { engine: "explicit" } });
  await page.evaluate((to) => (location.hash = to), heavy);
  await verdict(page, "unknown", /node=11/);
  await button(page, "Run").click();
  await verdict(page, "unknown", /memory/);
});

browserTest("the examples open in their language, at their sizes", async ({ open }) => {
  const page = await open();
  for (const extension of ["ivy", "pyv", "mer", "lta"]) {
    const { title, file, verdict: expected } = catalogue().find((it) => it.file.endsWith(extension));
    await button(page, "Examples").click();
    await page.getByRole("dialog").getByText(title, { exact: true }).click();
    await eventually(async () => assert.equal((await source(page)).slice(0, 200), example(file).slice(0, 200)));
    await verdict(page, expected);
  }
});
