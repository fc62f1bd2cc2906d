// What a visitor downloads, and what they see meanwhile. docs/maintainers/speed.md explains the budgets.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, inRepository, settled, step, test } from "./page.js";

const BUDGET_KB = { frame: 300, moving: 925, all: 3300 };

/** Keeps both programs, or some other files, from arriving until the returned function is called. */
async function holdWasm(page, files = /\.wasm/) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(files, (route) => released.then(() => route.continue()));
  return release;
}

function gzippedKb(paths) {
  const sizes = [...paths].map((path) => gzipSync(readFileSync(inRepository(`dist${path}`))).length);
  return Math.ceil(sizes.reduce((sum, size) => sum + size) / 1000);
}

test("the download is within its budgets", async ({ page, context }) => {
  const received = new Set();
  context.on("response", (response) => received.add(new URL(response.url()).pathname.replace(/\/$/, "/index.html")));
  const release = await holdWasm(page);
  await page.goto("./");
  await expect(page.getByRole("link", { name: "Fix skew" })).toBeVisible();
  const frame = gzippedKb(received);

  // The records move without the worker.
  const releaseWorker = await holdWasm(page, /worker/);
  release();
  await expect(page.locator(".subtask").first()).toBeVisible();
  await expect.poll(() => step(page)).toBeGreaterThan(3);
  const moving = gzippedKb(received);
  await expect(page.locator("body")).not.toContainText("⟦");
  releaseWorker();

  // The list of lessons fetches every one of them, and they are all that the site has left.
  await page.getByRole("link", { name: "Learn", exact: true }).click();
  const lessons = readFileSync(inRepository("dist/lessons/course.txt"), "utf8").match(/^\S+/gm);
  await expect.poll(() => lessons.filter((name) => !received.has(`/lessons/${name}.toml`))).toEqual([]);
  const all = gzippedKb(received);

  console.log(`gzipped: ${frame} kB for the frame, ${moving} kB before records move, ${all} kB in all`);
  expect(frame).toBeLessThanOrEqual(BUDGET_KB.frame);
  expect(moving).toBeLessThanOrEqual(BUDGET_KB.moving);
  expect(all).toBeLessThanOrEqual(BUDGET_KB.all);
});

test("a screen that needs the worker loads it side by side with the page", async ({ page, context }) => {
  await holdWasm(page, /page.*\.wasm/);
  const worker = context.waitForEvent("response", (response) => response.url().includes("worker_bg.wasm"));
  await page.goto("./#retract");
  expect((await worker).ok()).toBe(true);
  await expect(page.locator(".frame").first()).toBeVisible();
});

/** The language, the theme, and the words and the place of the title and of each tab. */
const looks = (page) =>
  page.evaluate(() => ({
    language: document.documentElement.lang,
    theme: document.documentElement.dataset.theme,
    header: [...document.querySelectorAll(".top h1, .top nav a")]
      .filter((it) => it.checkVisibility())
      .map((it) => [it.innerText, it.getAttribute("href"), it.ariaCurrent, it.getBoundingClientRect().toJSON()]),
  }));

const VISITS = [
  { address: "", language: "en", theme: "light" },
  { address: "#glossary", language: "zh-CN", theme: "dark", browser: { locale: "zh-TW", colorScheme: "dark" } },
  { address: "#retract", language: "zh-CN", theme: "dark", stored: { language: "zh-CN", theme: "dark" } },
  { address: "?lang=en&theme=light#learn", language: "en", theme: "light", stored: { language: "zh-CN", theme: "dark" } },
  { address: "#partition", language: "en", theme: "light", browser: { viewport: { width: 390, height: 800 } } },
  { address: "?embed&theme=dark", language: "en", theme: "dark" },
];

for (const { address, language, theme, browser = {}, stored = {} } of VISITS) {
  test.describe(() => {
    test.use({ ...browser, reducedMotion: "reduce" });

    test(`the frame of /${address} shows without Wasm, and the app takes its place without a jump`, async ({ page }) => {
      await page.addInitScript((stored) => {
        for (const [name, value] of Object.entries(stored)) localStorage.setItem(`skewlab.${name}`, value);
      }, stored);
      const release = await holdWasm(page);
      await page.goto(`./${address}`);
      await expect(page.getByRole("progressbar", { name: language === "en" ? "Loading" : "正在加载" })).toBeVisible();
      const frame = await looks(page);
      expect(frame).toMatchObject({ language, theme });
      expect(frame.header).toHaveLength(address.includes("embed") ? 0 : 5);

      release();
      await expect(page.locator(".frame")).toHaveCount(0);
      await settled(page);
      expect(await looks(page)).toEqual(frame);
    });
  });
}
