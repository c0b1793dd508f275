import assert from "node:assert/strict";
import { browserTest } from "./support/harness.js";
import { append, assertAccessible, button, verdict } from "./support/page.js";

const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

/** Presses Tab until the control has the focus. */
async function tabTo(page, control) {
  await control.waitFor();
  for (let presses = 0; presses < 120; presses++) {
    if (await control.evaluate((it) => it === document.activeElement)) return;
    await page.keyboard.press("Tab");
  }
  assert.fail(`Tab never reaches ${control}`);
}

for (const [colorScheme, width] of [["light", 1440], ["dark", 390]]) {
  browserTest(`axe finds no fault in the frame, ${colorScheme} at ${width} pixels`, async ({ open }) => {
    const page = await open("", { colorScheme, viewport: { width, height: 844 }, firstVisit: true });
    await verdict(page, "holds");
    await assertAccessible(page);
    await button(page, "No thanks").click();
    await append(page, "invariant ~message(A, B)");
    await verdict(page, "violated");
    assert.equal(await overflow(page), 0);
    await assertAccessible(page);
    for (const name of ["Examples", "Options", "Share", "Help", "Drafts"]) {
      await button(page, name).click();
      await page.getByRole("dialog", { name }).waitFor();
      await assertAccessible(page);
      await page.keyboard.press("Escape");
    }
  });
}

browserTest("the main path needs only the keyboard", async ({ open }) => {
  const page = await open();
  const { keyboard } = page;
  await verdict(page, "holds");
  await tabTo(page, button(page, "Examples"));
  await keyboard.press("Enter");
  await tabTo(page, page.getByRole("button", { name: /^Decentralized lock/ }).first());
  await keyboard.press("Enter");
  await tabTo(page, page.getByRole("textbox", { name: "node", exact: true }));
  await keyboard.press("ArrowDown");
  await verdict(page, "holds", /node=2/);

  await tabTo(page, page.getByRole("textbox", { name: "Protocol source" }));
  await keyboard.press("ControlOrMeta+End");
  await keyboard.type("invariant ~message(A, B)");
  await verdict(page, "violated");
  await tabTo(page, page.getByTestId("verdict").getByRole("term").first());
  assert.match(await page.getByRole("tooltip").textContent(), /differ only in how the elements are named/);
  await tabTo(page, button(page, "Show the trace"));
  await keyboard.press("Enter");
  await tabTo(page, page.getByRole("tab", { name: "Step", selected: true }));
  await keyboard.press("ArrowRight");
  await page.getByRole("tabpanel", { name: "Invariant" }).waitFor();
});

browserTest("the tour is offered once, and a chosen theme is remembered", async ({ open }) => {
  const page = await open("", { firstVisit: true });
  await button(page, "Take the tour").click();
  for (let stop = 1; stop < 5; stop++) await button(page, "Next").click();
  await button(page, "Done").click();
  await button(page, "Options").click();
  await button(page, "dark").click();
  await page.reload();
  await verdict(page, "holds");
  assert.equal(await page.getByRole("complementary", { name: "Tour" }).count(), 0);
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).colorScheme), "dark");
});
