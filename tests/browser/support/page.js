// What a user does on the page, and how to wait for its answers.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { deflateSync, inflateSync } from "node:zlib";
import { ROOT } from "./site.js";

export const example = (file) => readFileSync(join(ROOT, "static/examples", file), "utf8");
export const LOCK = example("decentralized_lock.ivy");

/** Every graph on its nodes is reachable, and there are far too many to visit. */
export const GRAPHS = `#lang ivy1.7
type node
relation edge(A:node, B:node)
after init { edge(A, B) := false; }
action connect(a:node, b:node) = { edge(a, b) := true; }
export connect
invariant [trivial] edge(A, B) | ~edge(A, B)
`;

export function catalogue() {
  const groups = readdirSync(join(ROOT, "static/examples/catalogue")).toSorted();
  return groups.flatMap((name) => JSON.parse(example(`catalogue/${name}`)).examples);
}

/** A link's fragment, written as docs/playground.md describes it. */
export function link(text, { language = null, sizes, depth, options, ...rest } = {}) {
  const content = { document: { language, text }, settings: { sizes, depth, options }, ...rest };
  return `#v1=${deflateSync(JSON.stringify(content)).toString("base64url")}`;
}

export const readLink = (fragment) => JSON.parse(inflateSync(Buffer.from(fragment.slice(4), "base64url")));

/** Reads `node=3,quorum=majority`. */
export function parseSizes(text) {
  const pairs = text.split(",").filter(Boolean).map((pair) => pair.split("="));
  return Object.fromEntries(pairs.map(([name, size]) => [name, size === "majority" ? size : Number(size)]));
}

/** Retries an assertion until it passes. */
export async function eventually(check) {
  const deadline = Date.now() + 30_000;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(50);
    }
  }
}

/** Waits for the banner to give this verdict on the current text, in words that match. */
export function verdict(page, word, words = /./) {
  return eventually(async () => {
    const read = (banner) => [banner.dataset.verdict, banner.textContent];
    const [shown, text] = await page.getByTestId("verdict").evaluate(read);
    assert.equal(shown, word, `the verdict is ${shown}, not ${word}: ${text}`);
    assert.match(text, words);
  });
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const openTab = (page, name) => page.getByRole("tab", { name }).click();
export const editor = (page) => page.getByTestId("editor").getByRole("textbox");

/** The editor's lines. It draws only those near the view, so this suits short texts. */
export async function source(page) {
  await editor(page).waitFor();
  return (await page.locator(".cm-line").allTextContents()).join("\n");
}

/** Replaces the whole text, as pasting over it does. */
export async function setSource(page, text) {
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

export async function append(page, text) {
  await editor(page).press("ControlOrMeta+End");
  await page.keyboard.insertText(text);
}

export async function setSize(page, name, value) {
  const field = page.getByRole("textbox", { name, exact: true });
  await field.fill(String(value));
  await field.press("Enter");
}

/** Returns once a run with no end and no time limit is showing its counts. */
export async function startHugeRun(page) {
  await page.evaluate((to) => (location.hash = to), link(GRAPHS, { sizes: { node: 9 }, options: { engine: "explicit" } }));
  await button(page, "Stop").click();
  await button(page, "Run").click();
  await page.getByTestId("verdict").getByText(/\d orbits/).first().waitFor();
}

/** The fragment of the link that Share offers. */
export async function share(page) {
  await button(page, "Share").click();
  const address = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await page.keyboard.press("Escape");
  return new URL(address).hash;
}

/** Fails if axe-core finds a serious or critical fault in what the page shows now. */
export async function assertAccessible(page) {
  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
  const { violations } = await page.evaluate(() => globalThis.axe.run({ resultTypes: ["violations"] }));
  const grave = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  assert.deepEqual(grave.flatMap(({ id, nodes }) => nodes.map((it) => `${id}: ${it.html} ${it.failureSummary}`)), []);
}
