import assert from "node:assert/strict";
import { browserTest } from "./support/harness.js";
import { LOCK, append, button, editor, eventually, link, setSource, source, verdict } from "./support/page.js";

const selection = (page) => page.evaluate(() => getSelection().toString());
const marks = (page) => page.locator(".verdict-mark").evaluateAll((all) => all.map((mark) => mark.title));

browserTest("a typo is underlined with a hint, after any script in a comment", async ({ open }) => {
  const page = await open();
  await verdict(page, "holds");
  await append(page, "# 𝔹 ∀ 锁\ninvariant ~has_lok(N)");
  await verdict(page, "error", /has_lok.*has_lock/s);
  assert.equal(await page.locator(".cm-lintRange-error").textContent(), "has_lok");
  await page.getByRole("textbox", { name: "node", exact: true }).waitFor();
  await button(page, "Go to the error").click();
  assert.equal(await selection(page), "has_lok");
});

browserTest("names are coloured, explained, completed and followed", async ({ open }) => {
  const page = await open();
  await page.locator(".token-symbol", { hasText: "message" }).last().hover();
  assert.match(await page.locator(".editor-hover").textContent(), /relation message/);

  await append(page, "invariant ");
  await page.keyboard.type("first_");
  await page.getByRole("option", { name: /first_holder/ }).click();
  await page.keyboard.type(" = first_holder");
  await verdict(page, "holds");
  assert.ok((await source(page)).endsWith("invariant first_holder = first_holder"));

  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("F12");
  await eventually(async () => assert.match(await page.locator(".cm-activeLine").textContent(), /^individual/));
});

browserTest("each property has its verdict beside it", async ({ open }) => {
  const page = await open(link(`${LOCK}invariant [never] ~message(A, B)\n`));
  await eventually(async () => assert.deepEqual(await marks(page), ["mutex: holds", "never: violated"]));
});

browserTest("pasting another language over the text switches to it", async ({ open }) => {
  const page = await open();
  await verdict(page, "holds");
  await setSource(page, "sort node\nmutable relation on(node)\ninit !on(N)\nsafety [off] !on(N)\n");
  await verdict(page, "holds", /off/);
  assert.equal(await page.getByLabel("Language").inputValue(), "mypyvy");
  await editor(page).press("ControlOrMeta+z");
  await verdict(page, "holds", /mutex/);
  await page.getByLabel("Language").selectOption("mypyvy");
  await verdict(page, "error");
});

browserTest("markup in names and comments stays text", async ({ open }) => {
  const markup = `<img src=x onerror="console.error('ran')"></script>`;
  const trace = [{ action: "init" }, { action: markup, arguments: { [markup]: markup } }];
  const page = await open(link(`# ${markup}\n${LOCK}`, { name: markup, tab: "step", trace }));
  await verdict(page, "holds");
  await append(page, `invariant [${markup}] true`);
  await verdict(page, "error");
  assert.equal(await page.title(), `${markup} · Orrery`);
  await eventually(async () => assert.match(await page.evaluate(() => JSON.stringify(localStorage)), /onerror/));
  await button(page, "Drafts").click();
  await page.getByRole("dialog").getByText(markup).waitFor();
  assert.equal(await page.locator("img").count(), 0);
});
