// Prints the verdict that the Proof tab gives on a file, and the CPU seconds that the page and its
// workers take to show it:
//   node tests/browser/time-proof.js FILE

import { readFileSync } from "node:fs";
import { launch, newProfile } from "./support/chromium.js";
import { link, openTab } from "./support/page.js";
import { serveSite } from "./support/site.js";

const text = readFileSync(process.argv[2], "utf8");
const [site, browser] = await Promise.all([serveSite(), launch()]);
try {
  const session = await browser.newBrowserCDPSession();
  async function cpuSeconds() {
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    return processInfo.filter(({ type }) => type === "renderer").reduce((sum, { cpuTime }) => sum + cpuTime, 0);
  }
  const page = await (await newProfile(browser, site)).newPage();
  await page.goto(site.url + link(text, { tab: "model" }));
  await page.locator("[data-testid=verdict][data-verdict]").waitFor();
  const before = await cpuSeconds();
  await openTab(page, "Proof");
  const verdict = await page.locator("[data-testid=proof] .outcome[data-outcome]").getAttribute("data-outcome");
  console.log(verdict, (await cpuSeconds()) - before);
} finally {
  await browser.close();
  site.close();
}
