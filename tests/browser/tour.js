// A quick visit to every screen. It uses only what Playwright's pages and Puppeteer's have in common.
import { readFileSync } from "node:fs";
import { COURSE } from "./learn.js";
import { expect, inRepository } from "./page.js";

const links = readFileSync(inRepository("tests/formats/v1-links.txt"), "utf8").trim().split("\n");
const LINKS = Object.fromEntries(links.map((line) => line.split(" ")));

export async function tour(page) {
  const texts = (selector) => page.$$eval(selector, (all) => all.map((it) => it.textContent));
  const eventually = (selector) => expect.poll(() => texts(selector), { message: selector, timeout: 60_000 });
  const go = (fragment) => page.evaluate((fragment) => (location.hash = fragment), fragment);

  await eventually(".receivers .total").toHaveLength(8);
  // Flink puts UA, with 30 records, in key group 37 of 128, and B6, with 10, in key group 1.
  await go(LINKS["v1-partition.json"]);
  await eventually(".receivers .total").toEqual(["10", "30", "0", "0"]);
  const barWidths = await page.$$eval(".receivers .bar", (bars) => bars.map((bar) => bar.style.width));
  expect(parseFloat(barWidths[1]) / parseFloat(barWidths[0])).toBeCloseTo(3, 1);

  await page.click("nav a[href='#retract']");
  await eventually(".why .sentence").toHaveLength(1);
  await page.focus(".scrubber");
  await page.keyboard.press("End");
  await eventually(".verdict").toEqual([expect.stringContaining("agrees")]);

  await go(LINKS["v1-skew.json"]);
  await eventually(".cures tbody tr").toContainEqual(expect.stringContaining("Rebalance"));
  await go(LINKS["v1-lab-reduce.json"]);
  await eventually(".reductions .value").not.toEqual([]);

  await page.click("nav a[href='#learn']");
  await eventually(".lessons strong").toHaveLength(COURSE.length);
  await page.click(".lessons a[href='#learn/key-by']");
  await eventually(".trail li:nth-child(1) [aria-current]").toHaveLength(1);
  await page.click(".trail li:nth-child(2) a");
  await eventually(".trail li:nth-child(2) [aria-current]").toHaveLength(1);
  await eventually(".runs .subtask").not.toEqual([]);
  const hidden = await page.$$eval("[data-part]", (parts) => parts.filter((it) => !it.checkVisibility()));
  expect(hidden.length, "a lesson hides some parts").toBeGreaterThan(0);

  await page.click("header button[lang='zh-CN']");
  await eventually("nav a").toContain("撤回");
  expect(await texts(".banner, .problem")).toEqual([]);
}
