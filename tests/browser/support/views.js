// Models and assertions that the tests of the tabs share.

import assert from "node:assert/strict";
import { LOCK, eventually } from "./page.js";

/** A sender keeps a copy of the token. */
export const BROKEN_LOCK = LOCK.replace("has_lock(sender) := false;", "");

/** Its orbits are the directed graphs: 16 on three nodes, 218 on four and 9,608 on five. */
export const LINKS = `#lang ivy1.7
type node
relation link(A:node, B:node)
after init { link(A, B) := false }
action join(a:node, b:node) = { require a ~= b & ~link(a, b); link(a, b) := true }
export join
invariant [sparse] exists A:node, B:node. A ~= B & ~link(A, B)
`;

export const expectCount = (locator, count) => eventually(async () => assert.equal(await locator.count(), count));
export const expectText = (locator, words) => eventually(async () => assert.match(await locator.textContent(), words));

/** Waits for the run that is shown in `scope` to end with this verdict. */
export function expectOutcome(scope, word) {
  const outcome = scope.locator(".outcome").first();
  return eventually(async () => assert.equal(await outcome.getAttribute("data-outcome"), word, await outcome.textContent()));
}
