// Each test gets its own server and profile, and fails if the page logs an error or a warning, or
// makes a request to another origin.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, newProfile } from "./chromium.js";
import { serveSite } from "./site.js";

let launching;
after(async () => (await launching)?.close());

/**
 * `body` gets `{ site, open }`. `await open(suffix, options, prepare)` loads the site's address plus
 * the suffix in a fresh profile with those Playwright options, and returns the page. `prepare` runs in
 * the page first.
 */
export function browserTest(name, body) {
  test(name, async (t) => {
    const browser = await (launching ??= launch());
    const site = await serveSite();
    t.after(site.close);
    const faults = [];
    async function open(suffix = "", options = {}, prepare = () => {}) {
      const context = await newProfile(browser, site, options);
      t.after(() => context.close());
      await context.addInitScript(prepare);
      watch(context, site, faults);
      const page = await context.newPage();
      await page.goto(site.url + suffix);
      return page;
    }
    try {
      await body({ site, open });
    } finally {
      // A fault in the console usually explains a timeout, so it is reported in its place.
      assert.deepEqual(faults, []);
    }
  });
}

function watch(context, site, faults) {
  context.on("weberror", (failure) => faults.push(`uncaught: ${failure.error().stack}`));
  context.on("console", (message) => {
    if (["error", "warning"].includes(message.type())) faults.push(`console: ${message.text()}`);
  });
  context.on("request", (request) => {
    if (new URL(request.url()).origin !== site.origin) faults.push(`request: ${request.url()}`);
  });
}
