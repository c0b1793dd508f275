// Finds and starts the browser.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** `ORRERY_CHROMIUM`, or the system's, or the one that Playwright downloaded. */
export function findChromium() {
  const onPath = process.env.PATH.split(delimiter).flatMap((dir) => NAMES.map((name) => join(dir, name)));
  return process.env.ORRERY_CHROMIUM ?? [...onPath, chromium.executablePath()].find(existsSync);
}

export function launch() {
  const args = ["--disable-gpu", "--disable-quic"];
  return chromium.launch({ executablePath: findChromium(), args });
}

/** A fresh profile. Unless `firstVisit` is set, it has already dismissed the tour. */
export async function newProfile(browser, site, { firstVisit = false, ...options } = {}) {
  const localStorage = firstVisit ? [] : [{ name: "orrery.tour", value: "seen" }];
  const context = await browser.newContext({
    viewport: { width: 1440, height: 900 },
    storageState: { cookies: [], origins: [{ origin: site.origin, localStorage }] },
    ...options,
  });
  context.setDefaultTimeout(30_000);
  return context;
}
