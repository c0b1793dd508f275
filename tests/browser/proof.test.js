// The Proof tab, for Ivy and mypyvy.

import assert from "node:assert/strict";
import { browserTest } from "./support/harness.js";
import { LOCK, assertAccessible, button, example, link, openTab, setSource } from "./support/page.js";
import { expectCount, expectOutcome, expectText } from "./support/views.js";

/** Every state is reachable, so every counterexample to induction is a real bug. */
const GRAB = `#lang ivy1.7
type node
relation has_lock(N:node)
after init { has_lock(N) := false }
action grab(n:node) = { has_lock(n) := true }
export grab
invariant [mutex] has_lock(A) & has_lock(B) -> A = B
`;

const proof = (page) => page.getByTestId("proof");
const failures = (page) => page.getByTestId("grid").locator("[data-cell=not-inductive] button");
const rows = (page) => page.getByTestId("grid").locator("tbody tr");

browserTest("Paxos is proved, and without a lemma shows a counterexample to induction", async ({ open }) => {
  const paxos = example("paxos.ivy");
  const page = await open(link(paxos, { tab: "proof" }));
  await expectOutcome(proof(page), "proved");
  await expectCount(failures(page), 0);

  await setSource(page, paxos.replace(/^invariant \[one_proposal_a_ballot\].*/m, ""));
  await expectOutcome(proof(page), "not-inductive");
  await failures(page).last().click();
  const counterexample = page.getByTestId("counterexample");
  await counterexample.getByRole("img", { name: "Before" }).waitFor();
  await counterexample.getByRole("img", { name: "After" }).waitFor();
  await expectText(counterexample.getByTestId("breach"), /is false/);
  await assertAccessible(page);
});

browserTest("a lemma for the lock is built from a counterexample's facts", async ({ open }) => {
  const page = await open(link(LOCK, { tab: "proof" }));
  await expectText(page.getByTestId("reachability"), /^unreachable at this size$/);
  const [builder, candidate] = [page.getByTestId("lemma-builder"), page.getByTestId("candidate")];

  await builder.getByRole("button", { name: /^has_lock/ }).press("Enter");
  await expectOutcome(candidate, "violated");
  await expectCount(button(candidate, "Insert into source"), 0);
  await builder.getByRole("button", { name: /^message/ }).first().press("Enter");
  await expectText(candidate.getByTestId("lemma"), /^forall .*message/);
  await assertAccessible(page);
  await button(candidate, "Insert into source").click();
  await expectCount(rows(page), 2);
});

browserTest("no lemma is suggested for an invariant that a real run breaks", async ({ open }) => {
  const page = await open(link(example("two_phase_commit_bug.ivy"), { tab: "proof" }));
  await expectText(page.getByTestId("counterexample"), /no lemma can save it/);
  await expectCount(page.getByTestId("lemma-builder"), 0);
});

browserTest("a typed lemma is checked, and a mistake in it is named", async ({ open }) => {
  const page = await open(link(LOCK, { tab: "proof" }));
  const field = page.getByRole("textbox", { name: "A lemma of your own" });
  for (const [lemma, word] of [["has_lok(N)", "error"], ["~message(A, B)", "violated"]]) {
    await field.fill(lemma);
    await field.press("Enter");
    await expectOutcome(page.getByTestId("candidate"), word);
  }
});

browserTest("a real bug is labelled reachable, and is found at any size", async ({ open }) => {
  const page = await open(link(GRAB, { tab: "proof" }), { colorScheme: "dark" });
  await expectText(page.getByTestId("reachability"), /^reachable$/);
  await page.getByTestId("counterexample").getByRole("button", { name: "Step through it" }).click();
  await expectText(page.getByTestId("step").getByTestId("breach"), /mutex is false/);

  await openTab(page, "Proof");
  await page.getByRole("spinbutton", { name: "Steps to search" }).fill("1");
  await button(page, "Search 1 step at any size").click();
  await expectOutcome(page.getByTestId("search"), "bounded");
  await page.getByRole("spinbutton", { name: "Steps to search" }).fill("4");
  await button(page, "Search 4 steps at any size").click();
  await expectOutcome(page.getByTestId("search"), "violated");
  await assertAccessible(page);
  await page.getByTestId("search").getByRole("button", { name: "(2 steps)" }).click();
  await expectCount(page.getByTestId("timeline").getByRole("button"), 3);
});

async function findProof(page) {
  await expectOutcome(proof(page), "not-inductive");
  await button(page.getByRole("tabpanel"), "Find a proof").click();
  const inference = page.getByTestId("inference");
  await expectOutcome(inference, "proved");
  assert.ok((await inference.getByTestId("lemma").count()) > 0);
  await button(inference, "Insert into source").click();
  await expectOutcome(proof(page), "proved");
}

browserTest("the proof of ring leader election is found", async ({ open }) => {
  const goalOnly = example("ring_leader_election.ivy").replaceAll(/^invariant \[(?!one_leader).*(\n .*)*/gm, "");
  await findProof(await open(link(goalOnly, { tab: "proof" })));
});

browserTest("the proof of sharded key-value is found from its phases", async ({ open }) => {
  const page = await open(link(example("sharded_store_phases.pyv"), { tab: "model" }));
  await expectCount(page.getByTestId("model").getByRole("img"), 1);
  await openTab(page, "Proof");
  await page.getByRole("combobox", { name: "Method" }).selectOption("from its phases");
  await findProof(page);
});

browserTest("a grid of thousands of claims shows its failures first", async ({ open }) => {
  const padding = Array.from({ length: 2000 }, (_, at) => `invariant [fine${at}] true\n`).join("");
  const page = await open(link(GRAB.replace("invariant", `${padding}invariant`), { tab: "proof" }));
  await expectOutcome(proof(page), "violated");
  await expectText(rows(page).first(), /mutex/);
  await page.getByText("and 1,801 more claims").waitFor();
});
