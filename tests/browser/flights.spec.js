// The untouched 31 MB flights.csv, against what Flink made of it.
import { createHash } from "node:crypto";
import { button, dropFlights, expect, exported, field, loads, menu, open, recorded, result, seek, setNumber, settled, test } from "./page.js";

const expected = JSON.parse(recorded("flights/expected.json"));
const PATIENCE = 150_000;

test.describe.configure({ timeout: 300_000 });

/** Notes each value of the progress bar. The page can draw one only while it is free to answer. */
const watchProgress = (page) =>
  page.evaluate(() => {
    window.progressSeen = new Set();
    const note = () => window.progressSeen.add(document.querySelector("progress")?.value ?? 0);
    new MutationObserver(note).observe(document.body, { subtree: true, attributeFilter: ["value"] });
  });

const progressSteps = (page) => page.evaluate(() => window.progressSeen.size);

test("its keys give Flink's loads", async ({ page }) => {
  await open(page, "partition");
  await watchProgress(page);
  await dropFlights(page);
  await expect(menu(page, "Key column")).toBeVisible({ timeout: PATIENCE });
  for (const { api, columns, parallelism, subtasks, skew_percent } of expected.loads) {
    await menu(page, "Key column").selectOption(columns[0].split(":")[0]);
    await button(page, api === "sql" ? "SQL" : "DataStream").click();
    await field(page, "Parallelism").fill(String(parallelism));
    await field(page, "Parallelism").press("Enter");
    await settled(page, PATIENCE);
    expect(await loads(page)).toEqual(subtasks);
    await expect(page.locator(".figures dd").nth(1)).toHaveText(`${Math.round(skew_percent)}%`);
  }
  expect(await progressSteps(page)).toBeGreaterThan(2);
});

test("its rows give Flink's changelog, and the page answers meanwhile", async ({ page }) => {
  await open(page, "retract");
  await setNumber(page, "Parallelism", 1);
  await field(page, "Query").fill(recorded("flights/planes-by-airport.sql"));
  await settled(page);
  await watchProgress(page);
  await dropFlights(page);

  // The switch is pressed from inside the page, so that it cannot come after a quick run has ended.
  const answeredWhileBusy = await page.evaluate(async () => {
    const nextTask = () => new Promise((resolve) => setTimeout(resolve));
    while (!(document.querySelector("progress")?.value > 0)) await nextTask();
    document.querySelector("[aria-label='Switch to the dark theme']").click();
    await nextTask();
    return [document.documentElement.dataset.theme, document.querySelector("progress") !== null];
  });
  expect(answeredWhileBusy).toEqual(["dark", true]);
  await settled(page, PATIENCE);
  expect(await progressSteps(page)).toBeGreaterThan(2);
  await expect(page.getByRole("region", { name: "Input: flights" })).toContainText("flights.csv, 336,776 rows");

  await seek(page, "end", PATIENCE);
  const table = Object.entries(expected.final_table).map(([airport, planes]) => [airport, String(planes)]);
  expect(await result(page)).toEqual(Object.fromEntries(table));
  await expect(page.locator(".verdict")).toContainText("agrees");
  const text = await exported(page, "Changelog as text");
  const sha256 = createHash("sha256").update(text).digest("hex");
  expect({ rows: text.split("\n").length - 1, sha256 }).toEqual(expected.changelog);
});
