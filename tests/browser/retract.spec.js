import { button, cells, changelog, choose, expect, exported, field, menu, open, openFile, recorded, result, seek, setNumber, sharedLink, step, test, typeQuery } from "./page.js";

const sentence = (page) => page.locator(".why .sentence");

test.beforeEach(({ page }) => open(page, "retract"));

test("stepping shows a move become a retraction and an update", async ({ page }) => {
  await button(page, "Step").click();
  await expect(sentence(page)).toContainText("The source reads input row 1, +I[ann, Beijing");
  // Each of the first three rows is read, stored for its person, and counted for its city.
  await seek(page, 10);
  await button(page, "Step").click();
  await expect(sentence(page)).toContainText(/For ann, .* was Beijing and is now 上海, so subtask \d takes back -U\[ann, Beijing\] and sends \+U\[ann, 上海\]/);
  await expect(page.locator(".flight")).toHaveText(["-U ann, Beijing", "+U ann, 上海"]);
  await expect(page.locator(".entry.touched")).toHaveText("annBeijing 上海");
  await expect(page.locator(".entry.touched del")).toHaveText("Beijing");
  expect((await page.locator(".editor .running").allTextContents()).join("")).toContain("LAST_VALUE");
  expect(await cells(page.locator(".result tbody tr"))).toEqual([["Beijing", "2", "≠", "1"], ["上海", "1", "≠", "2"]]);
  await expect(page.locator(".verdict")).toHaveText("They differ while 2 rows are still in flight.");
  await button(page, "Back").click();
  await expect(sentence(page)).toContainText("input row 4");
});

test("the changelog is Flink's, on screen and exported", async ({ page }) => {
  await setNumber(page, "Parallelism", 1);
  await seek(page, "end");
  expect(await changelog(page)).toBe(recorded("sql/city-last-value.out"));
  await expect(page.locator(".verdict")).toContainText("agrees");
  expect(await exported(page, "Changelog as text")).toBe(recorded("sql/city-last-value.out"));
  expect(await exported(page, "Changelog as CSV")).toMatch(/^DELETE,0,Shenzhen,1$/m);
  expect(await exported(page, "Flink SQL script")).toMatch(/Hangzhou[^]*LAST_VALUE\(city_id\)/);
});

test("the sink switch counts messages, and an append-only sink refuses updates", async ({ page }) => {
  const lines = (name) => recorded(`sql/${name}.out`).split("\n").length - 1;
  const sinks = page.getByRole("group", { name: "Sink" }).getByRole("button");
  await setNumber(page, "Parallelism", 1);
  await expect(sinks).toHaveText(["append ✕", `retract ${lines("city-last-value")}`, `upsert ${lines("upsert-city-count")}`]);
  await seek(page, "end");
  await sinks.last().click();
  await expect.poll(() => changelog(page)).toBe(recorded("sql/upsert-city-count.out"));
  await sinks.first().click();
  await expect(page.getByRole("alert")).toContainText("GroupAggregate");
});

test("an error is marked in place, and costs neither the text nor the run", async ({ page }) => {
  await seek(page, "end");
  const before = await changelog(page);
  const script = "SELECT '上海' AS here,\n  citty FROM moves";
  await typeQuery(page, script);
  await expect(page.getByRole("alert")).toContainText(/Line 2, column 3.*citty/);
  await expect(page.locator(".editor .mistake")).toHaveText("citty");
  await expect(field(page, "Query")).toHaveValue(script);
  expect(await changelog(page)).toBe(before);

  await typeQuery(page, "SELECT person_id, COUNT(*) FROM moves GROUP BY person_id");
  await expect(page.getByRole("alert")).toHaveCount(0);
  expect(await result(page)).toEqual({ ann: "3", bo: "3", cy: "3", di: "1" });
});

test("the grid takes edits, row kinds and a paste from a spreadsheet", async ({ page }) => {
  await typeQuery(page, "SELECT city_id, COUNT(*) FROM moves GROUP BY city_id");
  await seek(page, "end");
  await button(page, "Paste").click();
  await field(page, "Rows to paste").fill("person_id\tcity_id\tevent_time\nann\tOslo\t\nbo\tOslo\t\n");
  await button(page, "Replace the rows").click();
  await expect.poll(() => result(page)).toEqual({ Oslo: "2" });

  await button(page, "Add a row").click();
  await menu(page, "Kind of row 3").selectOption("-D");
  await expect.poll(() => result(page)).toEqual({ Oslo: "1" });

  await field(page, "person_id, row 3").evaluate((cell) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "-U\tbo\tOslo\n+U\tbo\t<Rome>\n");
    cell.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  });
  await expect(field(page, "city_id, row 4")).toHaveValue("<Rome>");
  await field(page, "event_time, row 4").fill("noon");
  await expect(page.getByRole("alert")).toContainText(/moves, row 4, column event_time.*noon/);
  await expect(field(page, "event_time, row 4")).toHaveAttribute("aria-invalid", "true");
  await field(page, "event_time, row 4").fill("2024-03-01 12:00:00");
  await expect.poll(() => result(page)).toEqual({ "<Rome>": "1", Oslo: "1" });
});

test("a result row tells which input rows and state changes made it", async ({ page }) => {
  await seek(page, "end");
  await page.locator(".result tr", { hasText: "Hangzhou" }).click();
  const drawer = page.locator(".drawer");
  await expect(drawer.locator("h2")).toHaveText("What made +I[Hangzhou, 1]?");
  await expect(drawer.locator(".sources li").last()).toContainText("input 8 +I[bo, Hangzhou");
  await expect(drawer.locator(".sources")).not.toContainText("ann");
  await expect(drawer.locator(".story")).toContainText("was Beijing and is now Hangzhou");
  await expect(page.locator(".grid tr.lit .index").last()).toHaveText("8");
  await expect(page.locator(".changelog tr.lit")).toContainText("Hangzhou");
  await drawer.getByRole("button", { name: /^step/ }).first().click();
  await expect(sentence(page)).toContainText("has no state for Hangzhou");
});

test("an edge says which row kinds it carries, and why", async ({ page }) => {
  await expect(page.locator(".pipeline .edge .kinds")).toHaveText(["+I", "+I-U+U"]);
  await page.locator(".pipeline .edge").last().click();
  await expect(page.locator(".edge-kinds tr")).toHaveText([/^\+Iyes/, /^-Uyes.*take the old row back/, /^\+Uyes/, /^-Dno.*no retractions/]);
});

test("without retractions, people are counted twice", async ({ page }) => {
  await seek(page, "end");
  await page.getByRole("switch", { name: "Send retractions" }).uncheck();
  // Nine of the ten rows change someone's city, and none of them leaves the old one.
  await expect.poll(() => result(page)).toEqual({ Beijing: "3", Hangzhou: "1", Köln: "2", Shenzhen: "1", 上海: "2" });
  await expect(page.locator(".verdict")).toContainText("Without retractions");
  await expect(page.locator(".not-on-flink")).toContainText("exported script");
});

test("the three spellings give three answers", async ({ page }) => {
  await button(page, "Compare three spellings").click();
  // The tables that tests/flink/sql/city-{last-value,event-time,top-one}.out add up to.
  await expect(page.locator(".spellings tbody")).toHaveText([
    "Beijing1Hangzhou1Köln2≠Shenzhen–≠上海–≠",
    "Beijing1Hangzhou1Köln1≠Shenzhen–≠上海1≠",
    "Beijing1Hangzhou1Köln–≠Shenzhen1≠上海1≠",
  ]);
});

test("two-argument LAST_VALUE is refused, with a rewrite that runs", async ({ page }) => {
  await typeQuery(page, "SELECT person_id, LAST_VALUE(city_id, event_time) AS city FROM moves GROUP BY person_id");
  await page.getByRole("alert").getByRole("button", { name: "Rewrite with ROW_NUMBER" }).click();
  await expect(field(page, "Query")).toHaveValue(/ROW_NUMBER/);
  await seek(page, "end");
  expect(await result(page)).toMatchObject({ ann: "上海", bo: "Hangzhou", di: "Beijing" });
});

test("examples show accumulators, lateness and expiry", async ({ page }) => {
  await choose(page, "average");
  await seek(page, "end");
  await expect(page.locator(".entry", { hasText: /^Metropolis\d/ }).locator(".part")).toHaveText(["sum 14", "count 3"]);
  await choose(page, "late-events");
  await seek(page, "end");
  expect(await result(page)).toEqual({ ann: "home", bo: "search", cy: "–", di: "home" });
  await choose(page, "state-expiry");
  await seek(page, "end");
  expect(await result(page)).toEqual({ Beijing: "2", 上海: "3" });
});

test("a file becomes a table, and the user's own query is kept", async ({ page }) => {
  await typeQuery(page, "SELECT person_id FROM moves");
  await openFile(page, "my pets.csv", "age,kind\n3,cat\n5,dog\n1,cat\n");
  await expect(field(page, "Query")).toHaveValue(/FROM `my_pets`[^]*-- SELECT person_id FROM moves/);
  await typeQuery(page, "SELECT kind, SUM(age) FROM my_pets GROUP BY kind");
  await seek(page, "end");
  expect(await result(page)).toEqual({ cat: "4", dog: "5" });
});

test("a shared link restores an edited query at its step", async ({ page, context }) => {
  const script = "SELECT city_id, COUNT(*) AS `人数` FROM moves GROUP BY city_id";
  await typeQuery(page, script);
  await seek(page, 4);
  const other = await context.newPage();
  await other.goto(await sharedLink(page));
  await expect(field(other, "Query")).toHaveValue(script);
  await expect.poll(() => step(other)).toBe(4);
  await expect(sentence(other)).toContainText("was 1 and is now 2");
});
