// Takes a screenshot of the built site:
//   node tests/browser/screenshot.js OUT.png [FILE] [--size node=3] [--tab step] [--dark]
//     [--width 390] [--click NAME]...

import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { launch, newProfile } from "./support/chromium.js";
import { LOCK, link, parseSizes } from "./support/page.js";
import { serveSite } from "./support/site.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    size: { type: "string", default: "" },
    tab: { type: "string" },
    dark: { type: "boolean" },
    width: { type: "string", default: "1440" },
    click: { type: "string", multiple: true, default: [] },
  },
});
const [path, file] = positionals;
const text = file ? readFileSync(file, "utf8") : LOCK;
const name = file ? basename(file) : "Decentralized lock";

const [site, browser] = await Promise.all([serveSite(), launch()]);
try {
  const viewport = { width: Number(values.width), height: 900 };
  const colorScheme = values.dark ? "dark" : "light";
  const page = await (await newProfile(browser, site, { viewport, colorScheme })).newPage();
  page.on("console", (message) => console.error(message.text()));
  page.on("pageerror", console.error);
  await page.goto(site.url + link(text, { name, sizes: parseSizes(values.size), tab: values.tab }));
  await page.locator("[data-testid=verdict][data-verdict]").waitFor();
  for (const label of values.click) await page.getByRole("button", { name: label }).first().click();
  await page.waitForTimeout(1000);
  await page.screenshot({ path, fullPage: true });
} finally {
  await browser.close();
  site.close();
}
