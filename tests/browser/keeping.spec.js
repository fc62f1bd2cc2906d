// Work that leaves the page and comes back: storage, scenario files, links and embeds.
import { readFileSync } from "node:fs";
import { expectAccessible } from "./access.js";
import { listed, openJob, showJobs } from "./jobs.js";
import { shownParts } from "./learn.js";
import { button, expect, field, inRepository, loads, open, openFile, seek, setNumber, settled, sharedLink, step, test } from "./page.js";

const fixture = (name) => readFileSync(inRepository(`tests/formats/${name}`), "utf8");

const LINKS = Object.fromEntries(fixture("v1-links.txt").trim().split("\n").map((line) => line.split(" ")));

/** All but the claims, which come and go with the pages. */
const stored = (page) => page.evaluate(() => Object.fromEntries(Object.entries(localStorage).filter(([name]) => !name.includes(".claim."))));

async function openWith(page, storage, screen) {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto("./lessons/course.txt");
  await page.evaluate((entries) => Object.assign(localStorage, entries), storage);
  await page.goto(`./#${screen}`);
}

async function saved(page) {
  const download = page.waitForEvent("download");
  await button(page, "Save a scenario file").click();
  return readFileSync(await (await download).path(), "utf8");
}

test("work survives a reload, other people's links, and links and files that do not open", async ({ page }) => {
  await open(page, "retract");
  const mine = "SELECT 'mine' AS whose, nope FROM moves";
  await field(page, "Query").fill(mine);
  await expect(page.locator(".problem")).toBeVisible();
  const before = await stored(page);

  for (const at of ["at=2.1", "at=3.0"]) {
    await page.goto(`./#${LINKS["v1-sql.json"].replace("at=2.1", at)}`);
    await expect(field(page, "Query")).toHaveValue(/state\.ttl/);
  }
  await page.goBack();
  await page.goBack();
  await expect(field(page, "Query")).toHaveValue(mine);

  await page.goto(`./#${LINKS["v1-sql.json"].slice(0, 60)}`);
  await expect(page.locator(".banner")).toContainText("damaged or cut short");
  await openFile(page, "cut.json", fixture("v1-sql.json").slice(0, 200));
  await expect(page.locator(".banner")).toContainText("cut.json: this is not a skewlab scenario");
  await openFile(page, "next.json", '{"version": 2, "jobs": []}');
  await expect(page.locator(".banner")).toContainText("use a newer skewlab");
  expect(await stored(page)).toEqual(before);

  await page.goto("./#retract");
  await page.reload();
  await expect(field(page, "Query")).toHaveValue(mine);
});

test("version 1 storage opens, and so do files and links of every kind of job", async ({ page }) => {
  await openWith(page, JSON.parse(fixture("storage/v1.json")), "partition");
  await expect.poll(() => loads(page)).toEqual([10, 30, 0, 0]);
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await page.goto("./#retract");
  await expect(field(page, "Query")).toHaveValue(/shown/);
  await openJob(page, "My query (earlier)");
  await expect(field(page, "Query")).toHaveValue(/aside/);
  await page.goto("./#learn");
  await expect(page.locator(".lessons .finished a")).toHaveAttribute("href", "#learn/key-by");
  await expect(page.locator(".lessons a[href='#learn/people-move/ann-moves']")).toBeVisible();
  await expect(page.locator(".lessons a").last()).toContainText("Mine");
  await page.goto("./#learn/key-by/free-play");
  await expect.poll(() => loads(page)).toEqual([10, 30, 0, 0]);

  for (const [name, link] of Object.entries(LINKS)) {
    await page.goto(`./#${link}`);
    await expect(page.locator(".scrubber")).toBeVisible({ timeout: 60_000 });
    await settled(page, 60_000);
    await button(page, "Share").click();
    const text = await saved(page);
    expect(JSON.parse(text)).toMatchObject(JSON.parse(fixture(name)));
    await openFile(page, name, fixture(name));
    await expect(page).not.toHaveURL(/#s=/);
    await settled(page, 60_000);
    await expect(page.locator(".banner, .scene ~ .problem")).toHaveCount(0);
  }
});

test("stored work that cannot be read is left alone, and full storage is said to be so", async ({ page }) => {
  const unreadable = { "skewlab.work.partition": '{"version":2,"draft":"?"}', "skewlab.work.retract": "{", "skewlab.v2.job.a": "{" };
  await openWith(page, unreadable, "partition");
  await expect(page.getByRole("alert")).toContainText("left as it is");
  await setNumber(page, "Parallelism", 5);
  await page.reload();
  await expect.poll(() => loads(page)).toHaveLength(5);
  expect(await stored(page)).toMatchObject(unreadable);

  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await setNumber(page, "Parallelism", 6);
  await expect(page.getByRole("alert").last()).toContainText("not keeping your work");
  expect(await loads(page)).toHaveLength(6);
  await showJobs(page);
  await expect(listed(page)).toHaveText([/× 6.*Not saved/]);
});

test("input too big for a link goes as a file, and JSON Lines is still data", async ({ page }) => {
  await open(page, "partition");
  await openFile(page, "rows.json", '{"version":"a","job":"x"}\n{"version":"b","job":"y"}\n');
  await expect(page.locator(".key-table tbody tr")).toHaveCount(2);

  const scenario = JSON.parse(fixture("v1-partition.json"));
  const keys = Array.from({ length: 5000 }, (_, index) => Math.sin(index + 1).toString(36));
  scenario.job.partition.keys = { list: keys.join("\n") };
  await openFile(page, "big.json", JSON.stringify(scenario));
  await expect.poll(() => loads(page)).toHaveLength(4);
  await button(page, "Share").click();
  await expect(page.getByRole("dialog")).toContainText("too big for a link");
  await expect(field(page, "Link")).toHaveCount(0);
  expect(JSON.parse(await saved(page))).toEqual(scenario);
});

test("an embed shows the chosen panels at the shared step, and stores nothing", async ({ page }) => {
  await open(page, "partition");
  await seek(page, 40);
  await sharedLink(page);
  await page.getByText("Embed in another page").click();
  await page.getByRole("switch", { name: "Skew" }).click();
  const snippet = await field(page, "HTML to embed").inputValue();
  await page.keyboard.press("Escape");
  await setNumber(page, "Parallelism", 5);
  const before = await stored(page);

  await page.route("**/host.html", (route) => route.fulfill({ contentType: "text/html", body: snippet }));
  await page.goto("./host.html");
  const guest = page.frames()[1];
  await expect.poll(() => loads(guest)).toHaveLength(8);
  expect(await step(guest)).toBe(40);
  const settings = ["max-parallelism", "parallelism", "partitioner", "rule", "source-parallelism"];
  expect(await shownParts(guest)).toEqual([...settings, "loads", "skew", "stage", "transport"].sort());
  await setNumber(guest, "Parallelism", 3);
  expect(await loads(guest)).toHaveLength(3);
  expect(await stored(page)).toEqual(before);

  await page.goto("./?embed&show=stage,why,nope&lang=zh&theme=dark#retract");
  await expect(page.locator(".why")).toContainText(/\p{Script=Han}/u);
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  expect(await shownParts(page)).toEqual(["stage", "why"]);
  await expect(page.getByRole("alert")).toContainText("nope");
  await expectAccessible(page);
});
