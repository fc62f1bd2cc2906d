// The Retract screen with several sources, keyed sinks and values over time.
import { writeFileSync } from "node:fs";
import { PHONE, expectAccessible } from "./access.js";
import { button, cells, changelog, choose, dropFile, expect, field, menu, open, recorded, result, seek, setNumber, settled, sharedLink, test, typeQuery } from "./page.js";

const sentence = (page) => page.locator(".why .sentence");

const table = (page, name) => page.getByRole("region", { name: `Input: ${name}` });

const CHAINED = "SELECT o.id, d.name FROM orders o JOIN customers c ON o.customer = c.name LEFT JOIN customers d ON c.city = d.city";

/** How far the stage's pane would have to scroll, sideways and down. */
const hiddenStage = (page) => page.locator(".stage .scroller").evaluate((it) => [it.scrollWidth - it.clientWidth, it.scrollHeight - it.clientHeight]);

test.beforeEach(({ page }) => open(page, "retract"));

test("a left join shows both sides, and its order of arrival can be changed and shared", async ({ page, context }) => {
  await choose(page, "left-join");
  await expect(page.locator(".pipeline .edge b")).toHaveText(["left", "right"]);
  await seek(page, 7);
  await expect(sentence(page)).toContainText(/first match for a row of 1 on the left.*takes back -D\[1, null, null\] and sends \+I\[1, 1, A\]/);
  await expect(page.locator(".entry.touched .stored")).toHaveText(["left1", "rightA"]);
  await expect(table(page, "regions").locator("tr.current .index")).toHaveText("1");
  await seek(page, "end");
  expect(await changelog(page)).toBe(recorded("sql/join-left-in-order.out"));

  await page.locator(".changelog tr", { hasText: "2, B" }).click();
  await expect(page.locator(".drawer .sources li")).toHaveText(["page_views 2 +I[2]", "regions 2 +I[2, B]"]);
  await menu(page, "Order of arrival").selectOption("regions first");
  await expect.poll(() => changelog(page)).toBe("+I[1, B]\n+I[2, B]\n");
  await button(page, "Let page_views 1 arrive before regions 3").click();
  const turns = ["regions 1", "regions 2", "page_views 1", "regions 3", "page_views 2"];
  await expect(page.locator(".turn")).toHaveText(turns);
  const other = await context.newPage();
  await other.goto(await sharedLink(page));
  await expect(other.locator(".turn")).toHaveText(turns);
});

test("a table is added and joined, and each table takes a file of its own", async ({ page }) => {
  await button(page, "Add a table").click();
  await expect(table(page, "table_2")).toContainText("does not read table_2");
  const script = "SELECT label, COUNT(*) FROM moves INNER JOIN table_2 USING (person_id) GROUP BY label";
  await typeQuery(page, script);
  await expect(page.locator(".editor .keyword")).toContainText(["INNER", "JOIN", "USING"]);
  await seek(page, "end");
  expect(await result(page)).toEqual({ a: "3" });

  const buffer = Buffer.from("person_id,label\nbo,cat\ndi,dog\n");
  await table(page, "table_2").locator("input[type=file]").setInputFiles({ name: "pets.csv", mimeType: "text/csv", buffer });
  await expect.poll(() => result(page)).toEqual({ cat: "3", dog: "1" });
  const trips = test.info().outputPath("trips.csv");
  writeFileSync(trips, "person_id,city\ndi,Oslo\ndi,Rome\n");
  const { x, y } = await table(page, "moves").boundingBox();
  await dropFile(page, trips, { x: x + 100, y: y + 80 });
  await expect.poll(() => result(page)).toEqual({ dog: "2" });
  await expect(field(page, "Query")).toHaveValue(script);
});

test("a refused sink is one click from a materializer, which shows its history", async ({ page }) => {
  const sink = "CREATE TABLE s (city STRING PRIMARY KEY NOT ENFORCED, person STRING) WITH ('connector' = 'upsert-kafka');";
  await typeQuery(page, `${sink}\nINSERT INTO s SELECT LAST_VALUE(city_id), person_id FROM moves GROUP BY person_id;`);
  await button(page, "Add ON CONFLICT DO DEDUPLICATE").click();
  await expect(field(page, "Query")).toHaveValue(/person_id\nON CONFLICT DO DEDUPLICATE;$/);
  await seek(page, 6);
  await expect(page.locator(".entry.touched .stored")).toHaveText(["#1ann", "#2bo"]);
  await seek(page, 12);
  await expect(sentence(page)).toContainText("not the newest in the history of Beijing");
  await page.getByText("Primary key: city").click();
  await expect(page.locator(".sink-keys")).toContainText(/upsert key is \(person\).*materializer/);
});

test("the sink is a topic with tombstones, has writers, and can ignore -U", async ({ page }) => {
  await choose(page, "left-join-upsert");
  await seek(page, "end");
  const records = (await cells(page.locator(".topic tbody tr"))).map((row) => row.join("|"));
  expect(records.slice(2)).toEqual(["1|tombstone|replaced", "1|1, A|replaced", "2|tombstone|replaced", "2|2, B|", "1|1, B|"]);

  await choose(page, "update-overtakes");
  await seek(page, "end");
  const writers = async () => new Set((await cells(page.locator(".changelog tbody tr"))).map((row) => row[2])).size;
  expect(await writers()).toBe(3);
  await expect(page.locator(".not-on-flink")).toContainText("exported script");
  await setNumber(page, "Writers", 2);
  expect(await writers()).toBe(2);
  await menu(page, "How rows reach the writers").selectOption("hash by key");
  await expect.poll(writers).toBe(1);

  await choose(page, "flag-flips");
  await seek(page, "end");
  await expect(page.locator(".verdict")).toContainText("ignores -U");
  await page.getByRole("switch", { name: "The sink ignores -U" }).uncheck();
  await expect.poll(() => result(page)).toEqual({ bo: "gold" });
});

test("the chart of passing wrong values follows the cursor, and has a table", async ({ page }) => {
  await choose(page, "sum-of-balances");
  await expect(page.locator(".history")).toContainText("never true: 0");
  // A transfer takes five steps: it is read, its debit and its credit reach their accounts, and then both reach the total.
  await seek(page, 10);
  await expect(page.locator(".history .chart circle")).toHaveCount(2);
  await expect(page.locator(".history")).toContainText("never true: 2");
  await page.locator(".history").getByRole("button", { name: /table/i }).click();
  const rows = await cells(page.locator("dialog tbody tr"));
  expect(rows.slice(2, 4)).toEqual([["4", "-50", "0", "never true"], ["5", "0", "0", ""]]);
});

test("a table that is read twice is drawn once, and each sentence names its branch", async ({ page }) => {
  await open(page, "retract");
  const both = "SELECT person_id AS k FROM moves UNION ALL SELECT city_id FROM moves WHERE city_id = 'nowhere'";
  await typeQuery(page, `SELECT k, COUNT(*) FROM (${both}) GROUP BY k`);
  await seek(page, 1);
  await expect(page.locator(".place.shared")).toHaveText(/branch 2/);
  await expect(page.locator(".why")).toContainText(/Branch 2: .* fails the condition/);
  await expect(page.locator(".why")).toContainText("Branch 1: The hash of k takes it to subtask");
});

test("chained joins fit a projector, and flow down a phone", async ({ page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await choose(page, "inner-join");
  await typeQuery(page, CHAINED);
  await expect(page.locator(".place")).toHaveCount(5);
  await expect.poll(() => hiddenStage(page)).toEqual([0, 0]);
  await page.setViewportSize(PHONE);
  await expect(page.locator(".pipeline.downward")).toBeVisible();
  await expect.poll(() => hiddenStage(page)).toEqual([0, 0]);

  // A longer job scrolls, and follows the step.
  await choose(page, "sum-of-balances");
  const isInView = (subtask) => {
    const [inner, outer] = [subtask, subtask.closest(".scroller")].map((it) => it.getBoundingClientRect());
    return inner.top >= outer.top && inner.bottom <= outer.bottom + 1;
  };
  for (const step of [4, 5]) {
    await seek(page, step);
    await expect.poll(() => page.locator(".subtask.active").evaluate(isInView)).toBe(true);
  }
});

test("the keyboard steps, opens a row's story and comes back, and each step is announced", async ({ page }) => {
  await choose(page, "top-n-ranked");
  await page.keyboard.press("End");
  await expect(page.locator(".why[aria-live=polite]")).toContainText("enters the top of chess");
  await expect(page.locator(".entry.touched .stored").first()).toHaveText("#1fay, 90");
  const row = page.locator(".changelog tbody button").last();
  await row.focus();
  await page.keyboard.press("Enter");
  await expect(page.locator(".drawer")).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(row).toBeFocused();
});

test("axe-core finds nothing in either theme, and nothing overflows a phone", async ({ page }) => {
  test.slow();
  for (const [colorScheme, size] of [["light", { width: 1280, height: 720 }], ["dark", PHONE]]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(size);
    for (const [example, step] of [["materializer", 12], ["left-join-upsert", "end"], ["sum-of-balances", 60]]) {
      await choose(page, example);
      await seek(page, step);
      if (example === "materializer") {
        await page.locator(".switches details").evaluateAll((all) => all.forEach((details) => (details.open = true)));
        await page.locator(".changelog tbody tr").first().click();
        await settled(page);
      }
      await expectAccessible(page, `${example}, ${colorScheme}`);
    }
  }
});
