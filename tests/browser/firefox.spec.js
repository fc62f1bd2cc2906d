// A smoke test in Firefox. Playwright drives only a Firefox of its own making, and Puppeteer drives any.
import { test as base, expect } from "@playwright/test";
import puppeteer from "puppeteer-core";
import { fixtures, placeSingleFile } from "./packages.js";
import { reportViolations } from "./page.js";
import { tour } from "./tour.js";

const test = base.extend({
  ...fixtures,
  firefox: async ({ viewport }, use) => {
    const extraPrefsFirefox = { "ui.prefersReducedMotion": 1, "intl.accept_languages": "en-US" };
    const options = { executablePath: process.env.FIREFOX, defaultViewport: viewport, extraPrefsFirefox, timeout: 0 };
    const browser = await puppeteer.launch({ browser: "firefox", ...options });
    await use(browser);
    await browser.close();
  },
});

test("Firefox runs the site and the single file", async ({ firefox, baseURL, folder }) => {
  test.slow();
  for (const address of [baseURL, placeSingleFile(folder)]) {
    const [page, faults] = [await firefox.newPage(), []];
    page.on("pageerror", (error) => faults.push(error.message));
    await page.evaluateOnNewDocument(reportViolations);
    await page.goto(address);
    await test.step(address, () => tour(page));
    expect(faults).toEqual([]);
    await page.close();
  }
});
