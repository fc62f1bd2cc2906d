import { readFileSync } from "node:fs";
import { PHONE, expectAccessible } from "./access.js";
import { openJob } from "./jobs.js";
import { button, changelog, expect, field, menu, open, restart, seek, settled, sharedLink, step, test } from "./page.js";

const finding = (page) => page.locator(".finding");

async function choose(page, example) {
  await menu(page, "Examples").selectOption(example);
  await restart(page);
}

async function press(page, control) {
  await control.focus();
  await page.keyboard.press("Enter");
  await settled(page, 60_000);
}

const search = (page) => press(page, button(page, "Find an order that breaks this"));

test.beforeEach(({ page }) => open(page, "retract"));

test("a channel is held and read by keyboard or pointer, and the link keeps the order", async ({ page }) => {
  await choose(page, "update-overtakes");
  // Each of the two rows is read and aggregated, and the first is also written.
  await seek(page, 5);
  await expect(page.locator(".flight")).toHaveText(["-U 1, a", "+U 1, b"]);
  await press(page, page.locator(".pipeline button.edge").last());
  const retraction = page.locator(".channel-list li", { hasText: "-U[1, a]" });
  await press(page, retraction.getByRole("button", { name: "Held" }));
  await expect(retraction.getByRole("button", { name: "Held" })).toBeFocused();
  await expectAccessible(page, "the list of channels");
  await page.keyboard.press("Escape");
  expect(await step(page)).toBe(5);
  await seek(page, 6);
  await expect(page.locator("[data-badge='let through last']")).toHaveText("-U 1, a");
  await seek(page, "end");
  expect(await changelog(page)).toBe("+I[1, a]\n+U[1, b]\n-U[1, a]\n");

  await seek(page, 5);
  await page.goto(await sharedLink(page));
  await page.reload();
  await page.getByRole("button", { name: /is held$/ }).click();
  await expectAccessible(page, "a channel's card");
  await page.getByRole("button", { name: "Read next -U[1, a]" }).click();
  await expect.poll(() => step(page)).toBe(6);
  await seek(page, "end");
  expect(await changelog(page)).toBe("+I[1, a]\n-U[1, a]\n+U[1, b]\n");

  await page.locator(".writers select").selectOption({ index: 0 });
  await expect(page.locator(".notice").first()).toContainText("choice 1 is left out");
  await page.getByText("Channels: 2 choices").click();
  await press(page, button(page, "Clear all"));
  await expect(page.locator(".notice")).toHaveCount(0);
});

test("one click finds the race and one cures it, and the user's own job is kept", async ({ page }) => {
  await choose(page, "join-key-changes");
  const own = `-- mine\n${await field(page, "Query").inputValue()}`;
  await field(page, "Query").fill(own);
  await button(page, "Add a row").first().click();
  await settled(page);
  const rows = page.locator(".grid tbody tr");
  await expect(rows).toHaveCount(6);

  await search(page);
  await expect(finding(page)).toContainText(/A race\. Of all [\d,]+ orderings.*only 5 of your 6 rows/);
  await expect(finding(page)).toContainText("+U[1, cake] overtakes -U[1, tea] on the way to Join. The table ends without [1, 5].");
  await expect(page.locator("[data-badge=overtakes]")).toHaveText("+U 1, cake");
  await expect(page.locator("[data-badge='sent first']")).toHaveText("-U 1, tea");
  await expect(rows).toHaveCount(5);
  await expectAccessible(page, "a find");

  await press(page, button(page, "Upsert materializer"));
  await expect(finding(page)).toBeFocused();
  await expect(finding(page)).toContainText(/Cured\..*none differs.*upsert-materialize' = 'AUTO'/s);
  await seek(page, "end");
  await expect(page.locator(".verdict")).toContainText("agrees");
  await page.setViewportSize(PHONE);
  await expectAccessible(page, "a cure on a phone");

  // Neither a reload nor another example, opened from within a find, costs the user's own job.
  await page.reload();
  await expect(field(page, "Query")).toHaveValue(own);
  await expect(rows).toHaveCount(6);
  await settled(page);
  await search(page);
  await menu(page, "Examples").selectOption("update-overtakes");
  await openJob(page, "(edited)");
  await expect(rows).toHaveCount(6);

  await settled(page);
  await search(page);
  await press(page, button(page, "Upsert materializer"));
  await press(page, button(page, "Apply to my job"));
  await expect(field(page, "Query")).toHaveValue(/^-- mine\n.*'AUTO'.*ON CONFLICT DO DEDUPLICATE$/s);
  await expect(rows).toHaveCount(6);
  await search(page);
  await expect(finding(page)).toContainText("No order breaks this job");
});

test("a find is shared, searched and edited as the copy that it is", async ({ page }) => {
  await choose(page, "join-key-changes");
  await button(page, "Add a row").first().click();
  await settled(page);
  await search(page);
  await sharedLink(page);
  for (const [name, rows] of [["Save a scenario file", 6], ["Save only the find", 5]]) {
    const download = page.waitForEvent("download");
    await button(page, name).click();
    const { tables } = JSON.parse(readFileSync(await (await download).path(), "utf8")).job.sql;
    expect(tables.flatMap((table) => table.rows.grid), name).toHaveLength(rows);
  }
  await page.keyboard.press("Escape");

  await search(page);
  await press(page, button(page, "Upsert materializer"));
  await expect(finding(page)).toContainText("Only this copy was searched");
  await expect(finding(page)).not.toContainText("searched again");

  await field(page, "Query").fill("SELECT 1 AS typed_in_find");
  await press(page, button(page, "Back to my job"));
  await page.reload();
  await expect(page.locator(".grid tbody tr")).toHaveCount(6);
  await openJob(page, "(find)");
  await expect(field(page, "Query")).toHaveValue("SELECT 1 AS typed_in_find");
});

test("a long search shows progress and can be cancelled", async ({ page }) => {
  await choose(page, "sum-of-balances");
  // The page is watched from within, since a quick machine may finish before a second command arrives.
  await page.evaluate(() => {
    const cancel = () => document.querySelector(".finding progress:not([value='0']) + button")?.click();
    new MutationObserver(cancel).observe(document.querySelector(".finding"), { subtree: true, childList: true, attributes: true });
  });
  await search(page);
  await expect(finding(page)).toHaveText("");
  await button(page, "Step").click();
  await expect.poll(() => step(page)).toBe(1);
});

test("a cure applied to an example is a new job, beside the query that was typed before", async ({ page }) => {
  await field(page, "Query").fill("SELECT 1 AS mine");
  await choose(page, "join-key-changes");
  await search(page);
  await press(page, button(page, "Upsert materializer"));
  await press(page, button(page, "Apply to my job"));
  await choose(page, "update-overtakes");
  await openJob(page, "INSERT INTO");
  await expect(field(page, "Query")).toHaveValue(/'AUTO'/);
  await openJob(page, "AS mine");
  await expect(field(page, "Query")).toHaveValue("SELECT 1 AS mine");
});
