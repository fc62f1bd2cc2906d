// The Fix skew screen.
import { readdirSync, readFileSync } from "node:fs";
import {
  button, cells, dropFlights, expect, field, inRepository, menu, openFile, sharedLink, step, test,
} from "./page.js";
import * as drive from "./page.js";

// Each change simulates every cure.
const PATIENCE = 150_000;
test.describe.configure({ timeout: 300_000 });

const settled = (page) => drive.settled(page, PATIENCE);
const ranking = (page) => cells(page.locator(".cures tbody tr"));
const lane = (page, index) => page.locator(".lane").nth(index);

async function open(page, screen = "fix") {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto(`./#${screen}`);
  await settled(page);
}

async function openExample(page, label) {
  await menu(page, "Examples").selectOption({ label });
  await settled(page);
}

async function saved(page, name) {
  const download = page.waitForEvent("download");
  await button(page, name).first().click();
  return readFileSync(await (await download).path(), "utf8");
}

/** The texts of an SVG file, as a strict XML parser reads them. */
const svgTexts = (page, svg) =>
  page.evaluate((source) => {
    const image = new DOMParser().parseFromString(source, "image/svg+xml");
    return image.querySelector("parsererror") ? null : [...image.querySelectorAll("text")].map((it) => it.textContent.trim());
  }, svg);

test("flights.csv, dropped, gives the cause and ranked cures with code", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page);
  await dropFlights(page);
  await expect(menu(page, "Key column").locator(":checked")).toHaveText("carrier", { timeout: PATIENCE });
  await settled(page);
  await expect(field(page, "Parallelism")).toHaveValue("8");
  await expect(page.locator(".diagnosis")).toContainText("Records: 336,776 · keys: 16 · busiest ÷ mean: 2.36");
  await expect(page.locator(".findings")).toContainText("led by B6 and US, meet on subtask 0 and make up 29.5%");
  await expect(page.locator(".findings")).toContainText("UA has 17.4%");

  const speedups = (await ranking(page)).slice(1).map((row) => parseFloat(row[2]));
  expect(speedups.length).toBeGreaterThan(3);
  expect(speedups).toEqual(speedups.toSorted((a, b) => b - a));
  expect(speedups[0]).toBeGreaterThan(1.5);
  await button(page, "Salt every key").click();
  await expect(page.locator(".recipe")).toContainText("Data crosses the network once more");
  await button(page, "Copy").first().click();
  await expect(page.locator(".snippet").first()).toContainText("Copied");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("keyBy(");
});

test("the lanes play in step, and the skewed one shows backpressure and finishes last", async ({ page }) => {
  await page.goto("./#fix");
  await expect(page.locator(".lane")).toHaveCount(2, { timeout: PATIENCE });
  await expect.poll(() => step(page)).toBeGreaterThan(5);
  await button(page, "Pause").click();
  await drive.seek(page, 200, PATIENCE);
  const [sources, workers] = [0, 1].map((stage) => lane(page, 0).locator(".lane-stage").nth(stage).locator("li"));
  await expect(sources.first()).toContainText("backpressured");
  await expect(workers.nth(0)).toContainText("busy100%");
  await expect(workers.nth(3)).toContainText("idle100%");
  await drive.seek(page, 500, PATIENCE);
  await expect(lane(page, 1)).toContainText("Finished in");
  await expect(lane(page, 0)).not.toContainText("Finished in");

  await page.goto(await sharedLink(page));
  await page.reload();
  await settled(page);
  expect(await step(page)).toBe(500);
  await expect(lane(page, 1)).toContainText("Finished in");
});

const SHOWN = {
  "One hot key": "key-1 has",
  "A key for each subtask: strings": "one subtask gets nothing",
  "A key for each subtask: integers": "4 subtasks get nothing",
  "Even keys at parallelism 170": "86 subtasks own 2 each, and the others 1",
  "Rescaling from 3 to 4": "moves 5 of 10 key groups",
  "9 Kafka partitions, 5 readers": "subtask 0 ← 3, 8subtask 1 ← 4subtask 2 ← 0, 5",
  "A random number in the key selector": "The job fails:",
  "Distinct users by day": "as fastSplit distinct",
  "The key is the time window": "Moving hot spot.",
  "Fraud detection": "This job cannot be split.",
  "Flink's skew score: 23, 3, 10": "skew score61%",
  "Flink's skew score: 300, 0, 0": "skew score100%",
  "Flink's skew score: 50, 51, 52": "skew score1%",
};

test("every example opens and shows its point", async ({ page }) => {
  expect(Object.keys(SHOWN)).toHaveLength(readdirSync(inRepository("www/problems")).length);
  await open(page);
  for (const [title, text] of Object.entries(SHOWN)) {
    await page.getByRole("link", { name: "Fix skew" }).click();
    await openExample(page, title);
    await expect(page.locator("main")).toContainText(text);
    await expect(page.getByRole("alert")).toHaveCount(0);
  }
});

test("a wrong cure is shown wrong, and a bad setting keeps the last run", async ({ page }) => {
  await open(page);
  const mistake = page.locator(".mistakes li", { hasText: "without retraction" });
  await expect(mistake).toContainText(/Wrong in \d+ of \d+ rows/);
  await mistake.getByRole("button").click();
  await drive.seek(page, "end", PATIENCE);
  await expect(lane(page, 1).locator(".went-wrong")).toContainText("Wrong in");
  await expect(page.locator(".snippet")).toHaveCount(0);

  await field(page, "Salts").first().fill("1");
  await field(page, "Salts").first().press("Enter");
  await expect(page.getByRole("alert")).toContainText("Salt count");
  await expect(page.locator(".lane")).toHaveCount(2);
});

test("a file comes along from Partition, and charts and tables save with its keys as text", async ({ page }) => {
  await open(page, "partition");
  await openFile(page, "odd.csv", `name,n\n${"<b>&,1\n".repeat(60)}${"=1+1,2\n".repeat(30)}`);
  await expect(page.locator(".key-table")).toContainText("=1+1");
  expect(await svgTexts(page, await saved(page, "Save as SVG: Records per key group"))).toContain("<b>&");
  expect(await saved(page, "Save as CSV: Keys")).toContain("\n'=1+1,30,");

  await button(page, "Compare fixes").click();
  await expect(page).toHaveURL(/#fix$/);
  await expect(page.locator(".findings")).toContainText("<b>& (66.7%)");
  await drive.seek(page, 300, PATIENCE);
  const chart = await saved(page, "Save as SVG: Load per subtask · No cure");
  expect(await svgTexts(page, chart)).toContain("Load per subtask · No cure");
  expect(await saved(page, "Save as CSV: Cures, best first")).toMatch(/\nNo cure,[\d.]+,1\.00,.*,Equals the batch answer/);

  await page.getByText("Heat map of other parallelisms").click();
  await page.getByTitle("Try parallelism 6 with max parallelism 360").click();
  await expect(field(page, "Parallelism")).toHaveValue("6");
  await expect(field(page, "Max parallelism")).toHaveValue("360");
});

test("forward is drawn as one wire for each subtask, and a rebalance as a rail that joins them", async ({ page }) => {
  await open(page);
  await menu(page, "Work").selectOption({ label: "Stateless" });
  await menu(page, "Partitioner").selectOption({ label: "forward()" });
  await settled(page);
  const rail = (index) => lane(page, index).locator(".lane-stage").nth(1).locator("li").nth(1)
    .evaluate((subtask) => getComputedStyle(subtask, "::before").backgroundSize.split(", ")[1]);
  expect([await rail(0), await rail(1)]).toEqual(["1px 0px", "1px 100%"]);
});

test("figures name the API whose hash they used, on screen and in saved tables", async ({ page }) => {
  await open(page);
  await openExample(page, "One hot key");
  await page.getByText("Heat map of other parallelisms").click();
  for (const [choice, api] of [["SQL", "Flink SQL"], ["DataStream", "DataStream"]]) {
    await page.locator(".key-source").getByText(choice, { exact: true }).click();
    await settled(page);
    await expect(page.locator(".diagnosis")).toContainText(`hash: ${api}`);
    await expect(page.locator(".heat-map")).toContainText(`hash: ${api}`);
    for (const table of ["Cures, best first", "Heat map of other parallelisms"]) {
      const [heading, ...rows] = (await saved(page, `Save as CSV: ${table}`)).trim().split(/\r?\n/);
      expect(heading).toMatch(/,hash$/);
      expect(new Set(rows.map((row) => row.split(",").at(-1)))).toEqual(new Set([api]));
    }
  }
});

test("a cure says what it does to savepoints, and SQL is shown with the stages that Flink gives it", async ({ page }) => {
  await open(page);
  await openExample(page, "One hot key");
  await button(page, "Mini-batch").click();
  await expect(page.locator(".prices")).toContainText("Old savepoints no longer restore", { timeout: PATIENCE });

  await field(page, "Parallelism").fill("2");
  await field(page, "Parallelism").press("Enter");
  await settled(page);
  await button(page, "Local-global").click();
  await settled(page);
  await expect(lane(page, 1).locator(".lane-stage h3")).toHaveText([/^Source ×8$/i, "Local ×2", "Merge ×2"]);
  await expect(page.locator(".snippet")).toContainText("'scan.parallelism' = '8'");

  await openExample(page, "Fraud detection");
  await page.locator(".cures").getByRole("button", { name: /^Parallelism \d+$/ }).click();
  await expect(page.locator(".prices")).toContainText("already has a uid", { timeout: PATIENCE });
  await expect(page.locator(".snippet")).toContainText('.uid("small-then-large")');
});
