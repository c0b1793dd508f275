import assert from "node:assert/strict";
import { browserTest } from "./support/harness.js";
import { LOCK, append, button, eventually, link, source, startHugeRun, verdict } from "./support/page.js";

const isInstalled = (page) => page.waitForFunction(() => navigator.serviceWorker.controller);
const release = (page) => page.locator("meta[name=orrery-release]").getAttribute("content");

/** Replaces the site with a release in which every hashed name differs, and returns its version. */
function redeploy(site) {
  const rehash = (text) => text.replaceAll(/\b[0-9a-f]{12,16}(?=["._])/g, (hash) => `${hash}0`);
  const old = [...site.files];
  site.files.clear();
  for (const [name, content] of old) {
    const listsFiles = ["index.html", "service-worker.js"].includes(name);
    site.files.set(rehash(name), listsFiles ? rehash(content.toString()) : content);
  }
  return site.files.get("index.html").match(/orrery-release" content="(\w+)/)[1];
}

/** Leaves only the service worker's copy of the site. */
async function goOffline(page, site) {
  site.down = true;
  await (await page.context().newCDPSession(page)).send("Network.clearBrowserCache");
}

browserTest("after one visit the page works offline", async ({ open, site }) => {
  const page = await open();
  await isInstalled(page);
  await goOffline(page, site);
  await page.reload();
  await verdict(page, "holds");
  await page.goto(`${site.url}index.html?embed${link(LOCK, { sizes: { node: 4 } })}`);
  await verdict(page, "holds", /node=4/);
});

browserTest("a redeploy leaves an open page working, and is picked up by a reload", async ({ open, site }) => {
  const page = await open();
  await isInstalled(page);
  assert.equal(await page.getByRole("alert").textContent(), "");
  const version = redeploy(site);
  assert.notEqual(await release(page), version);

  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await page.getByRole("alert").getByText(/new release/).waitFor();
  await startHugeRun(page);
  await button(page, "Stop").click();
  await page.goto(site.url + link(LOCK));
  await append(page, "# kept");
  await verdict(page, "holds");

  await Promise.all([page.waitForEvent("load"), button(page, "Reload").click()]);
  await verdict(page, "holds");
  assert.equal(await release(page), version);
  assert.equal(await source(page), `${LOCK}# kept`);

  await eventually(async () => assert.equal((await page.evaluate(() => caches.keys())).length, 1));
  await goOffline(page, site);
  await page.reload();
  await verdict(page, "holds");
  assert.equal(await release(page), version);
});
