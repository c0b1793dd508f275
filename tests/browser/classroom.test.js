import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inflateSync } from "node:zlib";
import { browserTest } from "./support/harness.js";
import { append, assertAccessible, button, eventually, openTab, source, verdict } from "./support/page.js";
import { ROOT } from "./support/site.js";

const ORRERY = process.env.ORRERY_BIN ?? join(ROOT, "target/release/orrery");
const LEMMAS = `invariant ~(has_lock(A) & message(B, C))
invariant message(A, B) & message(C, D) -> A = C & B = D`;
const PROMPT = `Prove **it**. <script>globalThis.ran = 1</script> <img src=x onerror="globalThis.ran = 1">
[Go](javascript:globalThis.ran=1) ![far](https://example.org/a.png)`;

async function check(page, mark, words) {
  await button(page, "Check my answer").click();
  await eventually(async () => {
    const grade = page.locator(":not(.stale) > [data-testid=grade]");
    assert.equal(await grade.getAttribute("data-mark"), mark);
    assert.match(await grade.textContent(), words);
  });
}

async function openExercise(page, title) {
  await button(page, "Exercises").click();
  await page.getByRole("dialog").getByRole("button", { name: title }).click();
}

const tabs = (page) => page.getByRole("tab").allTextContents();

browserTest("an exercise is written, answered, handed in and graded the same", async ({ open }) => {
  const lecturer = await open();
  await verdict(lecturer, "holds");
  await openExercise(lecturer, "Write exercises");
  await lecturer.getByLabel("Add an exercise").selectOption("Add lemmas");
  await button(lecturer, "Check the exercises").click();
  await lecturer.getByText("The solution does not pass").waitFor();
  const file = lecturer.getByLabel("Exercise file");
  await file.fill((await file.inputValue()).replace("Add lemmas.", PROMPT).replace("# Your solution.", LEMMAS));
  await button(lecturer, "Check the exercises").click();
  const { hash } = new URL(await lecturer.getByLabel("Link for students").inputValue());
  assert.doesNotMatch(inflateSync(Buffer.from(hash.slice(4), "base64url")).toString(), /message\(B, C\)/);
  await assertAccessible(lecturer);

  const student = await open(hash);
  await student.getByText("<script>globalThis.ran = 1</script>").waitFor();
  await student.getByRole("link", { name: "Go" }).click();
  assert.equal(await student.evaluate(() => globalThis.ran), undefined);
  assert.deepEqual(await tabs(student), ["Exercise", "States", "Step", "Proof"]);
  await append(student, "invariant ~message(A, B)");
  await check(student, "failed", /Too strong/);
  await student.getByTestId("evidence").getByText("This state is reachable").waitFor();
  await assertAccessible(student);
  await button(student, "Start over").click();
  await eventually(async () => assert.doesNotMatch(await source(student), /~message/));
  await append(student, LEMMAS);
  await check(student, "passed", /100 of 100/);
  await button(student, "Hand in").click();
  await student.getByLabel("Your name").fill("Student 1");

  const folder = mkdtempSync(join(tmpdir(), "orrery-"));
  const save = async (page, label) => {
    const [download] = await Promise.all([page.waitForEvent("download"), button(page, label).click()]);
    await download.saveAs(join(folder, download.suggestedFilename()));
    return join(folder, download.suggestedFilename());
  };
  const exercises = await save(lecturer, "Download, with solutions");
  const handIns = [await student.getByLabel("Hand-in link").inputValue(), await save(student, "Download it as a file")];
  const { grades } = JSON.parse(execFileSync(ORRERY, ["grade", exercises, ...handIns, "--json"]));
  rmSync(folder, { recursive: true });
  const expected = ["Student 1", "passed", 100];
  assert.deepEqual(grades.map((it) => [it.student, it.mark, it.score]), [expected, expected]);
});

browserTest("the course hides its answers, gives hints one at a time and keeps progress", async ({ open }) => {
  const page = await open();
  await openExercise(page, "What is a state?");
  await page.getByLabel("States at lamp=2").fill("3");
  assert.deepEqual(await tabs(page), ["Exercise", "Step"]);
  await page.getByLabel("States at lamp=3").fill("8");
  await check(page, "failed", /8 is too many/);
  await button(page, "Show a hint").click();
  assert.equal(await page.locator(".hint").count(), 1);
  await page.getByLabel("States at lamp=3").fill("7");
  await check(page, "passed", /right/);

  await button(page, "Next exercise").click();
  await openTab(page, "Step");
  for (const move of ["look(guest0)", "look(guest1)", "buy(guest0)", "buy(guest1)"]) {
    await button(page, move.replace("(", " ").replace(")", "")).click();
    await page.getByTestId("timeline").getByText(move).waitFor();
  }
  await check(page, "passed", /4 steps/);

  await page.reload();
  await button(page, "Previous exercise").click();
  assert.equal(await page.getByLabel("States at lamp=3").inputValue(), "7");
  await openExercise(page, "The last seat passed");
  await check(page, "passed", /4 steps/);
});

browserTest("a hint shows on a phone", async ({ open }) => {
  const page = await open("", { viewport: { width: 390, height: 800 } });
  await openExercise(page, "What is a state?");
  await button(page, "Show a hint").click();
  await page.getByText("Without the fuse").waitFor();
});
