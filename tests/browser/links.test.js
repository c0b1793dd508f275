import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { browserTest } from "./support/harness.js";
import { LOCK, append, button, eventually, link, readLink, setSize, share, source, verdict } from "./support/page.js";

const notice = (page, words) => page.getByRole("alert").getByText(words).waitFor();
const pick = (page, name, buffer) => page.locator("input[type=file]").setInputFiles({ name, mimeType: "", buffer });

browserTest("a link brings its source, sizes, tab and trace to a fresh profile", async ({ open }) => {
  const page = await open();
  const added = "invariant [quiet] ~message(A, B) # ∀𝔹";
  await append(page, added);
  await setSize(page, "node", 2);
  await setSize(page, "depth", 5);
  await verdict(page, "violated", /node=2/);
  await button(page, "Show the trace").click();
  const fragment = await share(page);
  assert.deepEqual(readLink(fragment).trace.map((move) => move.action), ["init", "send"]);

  const other = await open(fragment);
  await verdict(other, "violated", /quiet.*node=2/);
  assert.equal(await source(other), LOCK + added);
  assert.equal(await other.getByRole("textbox", { name: "depth" }).inputValue(), "5");
  const steps = (tab) => tab.getByRole("tabpanel", { name: "Step" }).innerText();
  await eventually(async () => assert.equal(await steps(other), await steps(page)));
  assert.match(await steps(other), /quiet/);
  assert.equal(await share(other), fragment);
});

browserTest("a link that cannot be opened says why, and the page still works", async ({ open, site }) => {
  const page = await open(link(LOCK).slice(0, -20));
  await notice(page, /damaged/);
  await verdict(page, "holds");
  await append(page, "# mine");
  await page.goto(site.url + link("#".repeat(2 ** 20 + 1)));
  await notice(page, /limit of 1 MB/);
  await page.goto(`${site.url}#v2=abc`);
  await notice(page, /newer release/);
  assert.equal(await source(page), `${LOCK}# mine`);
});

browserTest("a long link offers the file", async ({ open }) => {
  const text = `${LOCK}# ${randomBytes(9000).toString("hex")}\n`;
  const page = await open(link(text, { name: "My lock" }));
  await verdict(page, "holds");
  await button(page, "Share").click();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download the file").click()]);
  assert.equal(download.suggestedFilename(), "My_lock.ivy");
  assert.equal(readFileSync(await download.path(), "utf8"), text);
});

browserTest("a file opens however it was saved, picked or dropped", async ({ open }) => {
  const page = await open();
  const windows = `\ufeff${LOCK.replaceAll("\n", "\r\n")}`;
  for (const encoding of ["utf8", "utf16le"]) {
    await pick(page, `${encoding}.ivy`, Buffer.from(windows.replace("mutex", encoding), encoding));
    await verdict(page, "holds", new RegExp(encoding));
    assert.equal(await source(page), LOCK.replace("mutex", encoding));
  }
  await pick(page, "big.ivy", Buffer.alloc(2 ** 20 + 1, "#"));
  await notice(page, /big.ivy.*1 MB/);

  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "dropped.ivy"));
    return transfer;
  }, LOCK.replace("mutex", "dropped"));
  await page.locator(".cm-content").dispatchEvent("drop", { dataTransfer });
  await verdict(page, "holds", /dropped/);
  assert.equal(await source(page), LOCK.replace("mutex", "dropped"));
});

browserTest("two embedded views in one page keep apart, and open in full", async ({ open, site }) => {
  const frame = (node) => `<iframe src="./?embed${link(LOCK, { sizes: { node } })}" width=900 height=500></iframe>`;
  site.files.set("notes.html", `<link rel="icon" href="data:,">${frame(2)}${frame(4)}`);
  const page = await open("notes.html");
  for (const visit of [() => {}, () => page.reload()]) {
    await visit();
    await verdict(page.frameLocator("iframe >> nth=0"), "holds", /node=2/);
    await verdict(page.frameLocator("iframe >> nth=1"), "holds", /node=4/);
  }
  const view = page.frameLocator("iframe >> nth=1");
  assert.equal(await button(view, "Examples").count(), 0);
  const [whole] = await Promise.all([page.context().waitForEvent("page"), button(view, "Open in Orrery").click()]);
  await verdict(whole, "holds", /node=4/);
  await button(whole, "Examples").waitFor();
});
