import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { PLANTED_ERROR, button, expect, field, inRepository, loads, open, seek, settled, step, test } from "./page.js";

test("the language and the theme can be switched, and are remembered", async ({ page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await open(page, "retract");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await button(page, "Switch to the light theme").click();
  await button(page, "中文").click();
  await page.reload();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "light");
  await expect(page.locator("html")).toHaveAttribute("lang", "zh-CN");
  await seek(page, 11);
  await expect(page.locator(".why")).toContainText("先撤回 -U[ann, Beijing]，再发出 +U[ann, 上海]");
  await field(page, "查询").fill("SELECT nope FROM moves");
  await expect(page.getByRole("alert")).toContainText(/第 1 行第 8 列 .*\p{Script=Han}/u);
});

test.describe("in a Chinese browser on a phone, with storage blocked", () => {
  test.use({ locale: "zh-CN", viewport: { width: 390, height: 844 } });

  test("both screens work and fit the width", async ({ page }) => {
    await page.addInitScript(() => {
      Object.defineProperty(window, "localStorage", {
        get() {
          throw new DOMException("blocked", "SecurityError");
        },
      });
    });
    await page.goto("./");
    for (const tab of ["撤回", "分区"]) {
      await page.getByRole("link", { name: tab }).click();
      await expect(page.locator(".subtask").first()).toContainText("子任务 0");
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    }
    await button(page, "English").click();
    await expect(button(page, "Restart")).toBeVisible();
  });
});

test("a damaged link says so, and the page still works", async ({ page }) => {
  await page.goto("./#s=eJzLSM3J&at=1.0");
  await expect(page.getByRole("alert")).toContainText("damaged");
  await expect.poll(() => loads(page)).toHaveLength(8);
});

test("a worker that dies is replaced, and the run goes on from its step", async ({ page }) => {
  await open(page, "retract");
  await seek(page, 5);
  // The page cannot tell this from a panic: both reach it as the worker's `error` event.
  await page.workers()[0].evaluate((message) => self.reportError(new Error(message)), PLANTED_ERROR);
  await expect(page.getByRole("alert")).toContainText("restarted");
  await settled(page);
  await button(page, "Step").click();
  await expect.poll(() => step(page)).toBe(6);
});

test("Wasm and native code give the same trace", async ({ page }, testInfo) => {
  const read = (name) => JSON.parse(readFileSync(inRepository(`www/gallery/${name}.json`), "utf8"));
  const atRandom = read("local-global");
  atRandom.job.sql.schedule = "random";
  const partition = (partitioner) => ({
    version: 1,
    seed: 7,
    job: {
      partition: {
        keys: { generated: { distribution: { zipf: { exponent: 1.1 } }, keys: 50, records: 100 } },
        key: [{ name: "key", type: "STRING" }],
        partitioner,
        source_parallelism: 3,
        parallelism: 5,
      },
    },
  });
  const scenarios = [read("city-event-time"), read("split-distinct"), atRandom, ...["key-by", "shuffle", "rebalance"].map(partition)];
  scenarios.push(JSON.parse(readFileSync(inRepository("tests/formats/v1-lab-totals.json"), "utf8")));
  await page.goto("./");
  for (const json of scenarios.map((scenario) => JSON.stringify(scenario))) {
    writeFileSync(testInfo.outputPath("scenario.json"), json);
    const command = ["run", "--trace", testInfo.outputPath("scenario.json")];
    const native = execFileSync(process.env.SKEWLAB_BIN, command, { encoding: "utf8", maxBuffer: 1 << 26 });
    const wasm = await page.evaluate(async (json) => {
      const answer = () => new Promise((resolve) => (window.tracer.onmessage = (event) => resolve(event.data)));
      if (!window.tracer) {
        window.tracer = new Worker("./start-worker.js");
        await answer();
      }
      window.tracer.postMessage({ Trace: json });
      return (await answer()).Trace.Ok;
    }, json);
    expect(native.split("\n").length).toBeGreaterThan(20);
    expect(wasm).toBe(native);
  }
});
