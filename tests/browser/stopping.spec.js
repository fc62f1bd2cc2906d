// Work that takes long, or too much memory, never holds the page.
import { button, expect, field, loads, open, openFile, seek, settled, step, test } from "./page.js";

/** One row of this is hours of work, inside one step. */
const COSTLY = "SELECT LPAD(city_id, 1000000, 'a') LIKE '%' || LPAD('b', 5000, 'a') || '_%' AS slow FROM moves";

async function startCostlyStep(page) {
  await open(page, "retract");
  await seek(page, 5);
  await field(page, "Query").fill(COSTLY);
  await expect(button(page, "Cancel")).toBeVisible();
}

test("Cancel ends a costly step, and the run on screen goes on", async ({ page }) => {
  await startCostlyStep(page);
  await button(page, "Cancel").click();
  await settled(page);
  await expect(field(page, "Query")).toHaveValue(COSTLY);
  expect(await step(page)).toBe(5);
  await seek(page, 9);
  expect(await step(page)).toBe(9);
});

test("an edit ends a costly step, also after a reload", async ({ page }) => {
  await startCostlyStep(page);
  await page.reload();
  await expect(field(page, "Query")).toHaveValue(COSTLY);
  await expect(button(page, "Cancel")).toBeVisible();
  await field(page, "Query").fill("SELECT city_id AS quick FROM moves");
  await expect(page.locator(".result thead")).toContainText("quick");
});

test("a costly step on one screen does not block another", async ({ page }) => {
  await startCostlyStep(page);
  await page.getByRole("link", { name: "Partition", exact: true }).click();
  await openFile(page, "keys.csv", "carrier,flight\nUA,1\nUA,2\nB6,3\n");
  await expect.poll(async () => (await loads(page)).reduce((a, b) => a + b, 0)).toBe(3);
});

test("Cancel stops the hashing of a file", async ({ page }) => {
  await page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      post.call(this, message);
      // Cancel follows at once, however quick the machine is.
      if (message.AddFile) window.cancelling = setInterval(() => [...document.querySelectorAll("button")].find((it) => it.textContent === "Cancel")?.click(), 1);
    };
  });
  await open(page, "partition");
  const before = await loads(page);
  await openFile(page, "keys.csv", `key\n${"abcdefghi\n".repeat(4_500_000)}`);
  await page.waitForFunction(() => window.cancelling);
  await settled(page);
  await page.evaluate(() => clearInterval(window.cancelling));
  expect(await loads(page)).toEqual(before);
  await openFile(page, "small.csv", "carrier,flight\nUA,1\n");
  await expect(page.getByRole("option", { name: "small.csv" })).toHaveCount(1);
  await expect(page.getByRole("option", { name: "keys.csv" })).toHaveCount(0);
});
