import assert from "node:assert/strict";
import { browserTest } from "./support/harness.js";
import { LOCK, append, button, eventually, link, openTab, setSize, setSource, source, verdict } from "./support/page.js";

const hasSource = (page, text) => eventually(async () => assert.equal(await source(page), text));

function hasDrafts(page, texts) {
  const read = () => Object.keys(localStorage).filter((key) => key.includes("draft")).map((key) => localStorage[key]);
  return eventually(async () => {
    const stored = (await page.evaluate(read)).map((json) => JSON.parse(json).content.document.text);
    assert.deepEqual(stored.toSorted(), texts.toSorted());
  });
}

async function openDraft(page, name) {
  await button(page, "Drafts").click();
  await page.getByRole("dialog").getByText(name, { exact: true }).click();
}

browserTest("a reload straight after typing loses nothing", async ({ open }) => {
  const page = await open(link(LOCK));
  await verdict(page, "holds");
  await setSize(page, "node", 2);
  await verdict(page, "holds", /node=2/);
  await openTab(page, "Invariant");
  await append(page, "# unsaved");
  await page.reload();
  await hasSource(page, `${LOCK}# unsaved`);
  await verdict(page, "holds", /node=2/);
  await page.getByRole("tabpanel", { name: "Invariant" }).waitFor();
  await append(page, "!");
  await hasDrafts(page, [`${LOCK}# unsaved!`]);
});

browserTest("a link, a new file or a paste over everything leaves the draft behind", async ({ open, site }) => {
  const page = await open();
  await append(page, "# one");
  await page.goto(site.url + link("# linked\n", { name: "Linked" }));
  await hasSource(page, "# linked\n");
  await append(page, "# two");
  await setSource(page, "# three");
  await button(page, "New").click();
  await verdict(page, "ok");
  await hasDrafts(page, [`${LOCK}# one`, "# linked\n# two", "# three"]);
  await openDraft(page, "Decentralized lock");
  await hasSource(page, `${LOCK}# one`);
});

browserTest("two tabs on one draft do not overwrite each other", async ({ open, site }) => {
  const first = await open();
  await append(first, "# both");
  await hasDrafts(first, [`${LOCK}# both`]);
  const second = await first.context().newPage();
  await second.goto(site.url);
  await openDraft(second, "Decentralized lock");
  await append(second, " second");
  await hasDrafts(first, [`${LOCK}# both second`]);
  await append(first, " first");
  await hasDrafts(first, [`${LOCK}# both first`, `${LOCK}# both second`]);
  await second.reload();
  await hasSource(second, `${LOCK}# both second`);
});

browserTest("a draft of the first format opens whole, and can be deleted", async ({ open }) => {
  // Never change this: drafts like it are in people's browsers.
  const pinned = `{"saved":1798900000000,"content":{"name":"Old","document":{"language":"ivy","text":"type t\\nrelation r(X:t)"},
    "settings":{"sizes":{"t":4},"depth":2,"options":{"engine":"explicit"}},"tab":"step","trace":[]}}`;
  const page = await open();
  await page.evaluate((json) => localStorage.setItem("orrery.draft.v1.abc", json), pinned);
  await openDraft(page, "Old");
  await verdict(page, "ok", /t=4/);
  await page.getByRole("tabpanel", { name: "Step" }).waitFor();
  await button(page, "Drafts").click();
  await button(page, "Delete Old").click();
  await button(page, "Delete for good").click();
  await hasDrafts(page, []);
});

browserTest("when storage is full the page says so, and still holds the draft", async ({ open }) => {
  const page = await open();
  await page.evaluate(() => {
    for (let size = 2 ** 23; size >= 1; size /= 2) {
      try {
        localStorage.setItem(`filler ${size}`, "x".repeat(size));
      } catch {
        // Too large for what is left: try half.
      }
    }
  });
  await append(page, "# precious");
  await page.getByRole("alert").getByText(/would not store/).waitFor();
  await button(page, "New").click();
  await openDraft(page, "Decentralized lock");
  await hasSource(page, `${LOCK}# precious`);
});
