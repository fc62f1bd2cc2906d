// The Learn screen and the presenter view, on a lesson of the tests' own.
import { readFileSync } from "node:fs";
import { PHONE, expectAccessible } from "./access.js";
import { COURSE, atBeat, shownParts, workedOut } from "./learn.js";
import { button, expect, inRepository, loads, open, openFile, setNumber, settled, step, test } from "./page.js";

// Flink puts UA in key group 37 of 128, and B6 in key group 1.
const LESSON = `version = 1
title.en = "Two carriers"
summary.en = "For the tests"
[scenario.partition]
keys.counts = "UA 30\\nB6 10"
key = [{ name = "carrier", type = "STRING" }]
partitioner = "key-by"
source_parallelism = 1
parallelism = 4
[[beat]]
id = "ask"
en = "<b>Which</b> [subtask](subtask) gets **UA**?"
show = ["stage", "transport"]
highlight = "receivers"
play = 20
predict = { answer = "subtask_of('UA')", choices = [0, 1] }
[[beat]]
id = "both"
en = "It gets {records_of('UA')}."
beside.partitioner = "global"
show = ["stage", "loads", "transport"]
[[beat]]
id = "goal"
en = "Some are idle."
show = ["stage", "loads", "parallelism"]
[beat.goal]
en = "Leave none idle."
when = "idle = 0"
now.en = "Idle: {idle}."
hint.en = "Have fewer."
solution.change.parallelism = 1
`;

async function openLesson(page, text = LESSON) {
  await page.goto("./#learn");
  await openFile(page, "two.toml", text);
}

test("a lesson hides, plays, asks and judges, and Back and a reload keep the place", async ({ page }) => {
  await open(page, "partition");
  await setNumber(page, "Parallelism", 5);
  await openLesson(page);
  await atBeat(page, 0);
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await page.reload();
  await atBeat(page, 0);
  await expect(page.locator(".says")).toHaveText("<b>Which</b> subtask gets UA?");
  expect(await shownParts(page)).toEqual(["stage", "transport"]);
  await expect(page.locator(".receivers")).toHaveCSS("outline-style", "solid");
  await expect.poll(() => step(page)).toBe(20);
  await expect(button(page, "Play")).toBeVisible();

  await button(page, "0").press("Enter");
  await atBeat(page, 1);
  await expect(page.locator(".says")).toContainText(/You guessed 0\. Answer: 1\s*It gets 30\./);
  expect(await loads(page)).toEqual([10, 30, 0, 0, 40, 0, 0, 0]);
  await button(page, "Step").click();
  await expect(page.locator(".position")).toHaveText([/step 21 /, /step 21 /]);

  await button(page, "Next").click();
  await atBeat(page, 2);
  await page.keyboard.press("Home");
  await settled(page);
  expect(await step(page), "a beat without play controls stands still").toBe(20);
  await setNumber(page, "Parallelism", 3);
  await expect(page.locator(".goal:not(.met)")).toContainText("Idle: 2.");
  await button(page, "Hint").click();
  await expect(page.locator(".goal")).toContainText("Have fewer.");
  await button(page, "Show me").click();
  await expect(page.locator(".goal.met")).toBeVisible();

  await button(page, "Next").click();
  await atBeat(page, 3);
  await setNumber(page, "Parallelism", 7);
  await page.reload();
  await expect.poll(() => loads(page)).toHaveLength(7);
  await button(page, "Show this again").click();
  await expect.poll(() => loads(page)).toHaveLength(4);

  await page.goBack();
  await page.goBack();
  await atBeat(page, 1);
  expect(await loads(page)).toHaveLength(8);
  await page.getByRole("link", { name: "Course" }).click();
  await expect(page.getByRole("link", { name: /Two carriers/ })).toContainText("Finished");
  await page.getByRole("link", { name: "Partition", exact: true }).click();
  await expect.poll(() => loads(page)).toHaveLength(5);
});

test("a first visit offers the course in one click, and its links stay good", async ({ page }) => {
  await page.goto("./");
  await expect(button(page, "Pause")).toBeVisible();
  await page.getByRole("link", { name: "Take the course" }).click();
  await atBeat(page, 0);
  await button(page, "Next").or(button(page, "Skip")).click();
  await atBeat(page, 1);
  await button(page, "Share").click();
  const beat = `#learn/${COURSE[0]}/${workedOut(COURSE[0]).outline.beats[1][0]}`;
  expect(new URL(await page.getByRole("textbox", { name: "Link" }).inputValue()).hash).toBe(beat);
  await page.keyboard.press("Escape");
  await page.goBack();
  await page.goBack();
  await expect(page.locator(".partition .charts")).toBeVisible();
  await expect(page.getByRole("link", { name: "Take the course" })).toHaveCount(0);

  await page.goto(`./#learn/${COURSE[0]}/gone`);
  await expect(page.getByRole("alert")).toContainText("gone");
  await atBeat(page, 0);
  await page.goto("./#learn/nothing");
  await expect(page.locator(".problem")).toContainText("lessons/nothing.toml could not be fetched");
});

test("a faulty lesson file is refused by line, and one of version 1 opens", async ({ page }) => {
  await openLesson(page, LESSON.replace("highlight", "higlight"));
  await expect(page.getByRole("alert")).toContainText("two.toml, line 14: `higlight` means nothing here");
  await openFile(page, "two.toml", LESSON.replace("version = 1", "version = 2"));
  await expect(page.getByRole("alert")).toContainText("use a newer skewlab");
  await openFile(page, "old.toml", readFileSync(inRepository("tests/formats/v1-lesson.toml"), "utf8"));
  await atBeat(page, 0);
  await expect(page.locator(".says")).toHaveText(/^(true\s*)+$/);
  await button(page, "Skip").click();
  await expect(page.locator(".problem")).toContainText("key groups");
});

test("a clicker drives the presenter view through a prediction and a goal", async ({ page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await page.emulateMedia({ reducedMotion: "reduce" });
  await openLesson(page);
  await atBeat(page, 0);
  await button(page, "Presenter view").click();
  const size = await page.locator(".says").evaluate((text) => parseFloat(getComputedStyle(text).fontSize));
  expect(size).toBeGreaterThanOrEqual(22);
  await page.keyboard.press("PageDown");
  await expect(page.locator(".outcome")).toHaveText("Answer: 1");
  await page.keyboard.press("ArrowRight");
  await atBeat(page, 2);
  expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBe(720);
  await expectAccessible(page);
  await page.getByRole("textbox", { name: "Parallelism" }).press("PageDown");
  await expect(page.locator(".goal.met")).toBeVisible();
  await page.keyboard.press("PageDown");
  await atBeat(page, 3);
  await expect(button(page, "Finish")).toBeFocused();
  await page.keyboard.press("PageUp");
  await page.keyboard.press("ArrowLeft");
  await atBeat(page, 1);
  await page.keyboard.press("Escape");
  await expect(button(page, "Share")).toBeVisible();
});

for (const [colorScheme, viewport] of [["light", PHONE], ["dark", { width: 1280, height: 720 }]]) {
  test(`the course, each kind of beat and Share are accessible in the ${colorScheme} theme`, async ({ page }) => {
    test.slow();
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await openLesson(page);
    const leave = [() => button(page, "1").click(), () => button(page, "Next").click(), () => button(page, "Next").click()];
    for (const [place, next] of leave.entries()) {
      await atBeat(page, place);
      if (place === 2) await setNumber(page, "Parallelism", 1);
      await expectAccessible(page);
      await next();
    }
    await atBeat(page, 3);
    await button(page, "Share").click();
    await page.getByText("Embed in another page").click();
    await expectAccessible(page);
    await page.goto("./#learn");
    await expect(page.locator(".lessons a")).toHaveCount(COURSE.length + 1);
    await settled(page);
    await expectAccessible(page);
  });
}
