// What the tests share: ways to drive the page, and Flink's recorded answers.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { test as base, expect } from "@playwright/test";

export { expect };

export const PLANTED_ERROR = "a test ends the worker";

/** Runs in a page, and makes an uncaught error of whatever its content security policy refuses. */
export function reportViolations() {
  addEventListener("securitypolicyviolation", ({ effectiveDirective, blockedURI, target }) =>
    reportError(new Error(`${effectiveDirective} refuses ${blockedURI} at ${target.nodeName}.${target.className}`)),
  );
}

/** Runs in a page, and holds back each event of a worker, in order, so that the moments between them last. */
function delayReplies(ms) {
  const { addEventListener, terminate } = Worker.prototype;
  Worker.prototype.addEventListener = function (type, listener, options) {
    const late = (event) => {
      const turn = Promise.resolve(this.line).then(() => new Promise((go) => setTimeout(go, ms)));
      this.line = turn.then(() => this.hasEnded || listener(event));
    };
    addEventListener.call(this, type, late, options);
  };
  Worker.prototype.terminate = function () {
    this.hasEnded = true;
    terminate.call(this);
  };
}

// Every test also fails on an uncaught error, a breach of the policy, a missing message, or a request that leaves the site.
export const test = base.extend({
  /** The uncaught errors that a test causes on purpose. */
  expectedErrors: [new RegExp(PLANTED_ERROR), { option: true }],
  page: async ({ page, context, baseURL, expectedErrors }, use) => {
    const faults = [];
    await context.addInitScript(reportViolations);
    if (process.env.SKEWLAB_LAG) await context.addInitScript(delayReplies, Number(process.env.SKEWLAB_LAG));
    context.on("weberror", (it) => expectedErrors.test(it.error().message) || faults.push(it.error().message));
    const staysHere = (address) => address.startsWith("blob:") || address.startsWith(baseURL);
    context.on("request", (request) => staysHere(request.url()) || faults.push(request.url()));
    await use(page);
    expect(faults).toEqual([]);
    await expect(page.locator("body")).not.toContainText("⟦");
  },
});

export const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export const recorded = (path) => readFileSync(inRepository(`tests/flink/${path}`), "utf8");

export const button = (page, name) => page.getByRole("button", { name, exact: true });

export const menu = (page, name) => page.getByRole("combobox", { name, exact: true });

export const field = (page, name) => page.getByRole("textbox", { name, exact: true });

/** Waits until the page shows the answer to everything that it was asked. */
export const settled = (page, timeout) => expect(page.locator("main")).toHaveAttribute("aria-busy", "false", { timeout });

/** Opens a screen, paused at step 0. Nothing glides, which spares a slow machine. */
export async function open(page, screen) {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto(`./#${screen}`);
  await restart(page);
}

export async function restart(page) {
  await expect(page.locator(".subtask").first()).toBeVisible();
  await settled(page);
  await page.locator(".transport button").first().click();
  await expect.poll(() => step(page)).toBe(0);
  await settled(page);
}

export async function step(page) {
  return number((await page.locator(".position").textContent()).match(/[\d,]+/)[0]);
}

export async function seek(page, to, timeout) {
  await settled(page, timeout);
  const scrubber = page.locator(".scrubber").first();
  await scrubber.fill(String(to === "end" ? await scrubber.getAttribute("max") : to));
  await settled(page, timeout);
}

export async function setNumber(page, name, value) {
  await field(page, name).fill(String(value));
  await field(page, name).press("Enter");
  await settled(page);
}

export async function choose(page, example) {
  await menu(page, "Examples").selectOption(example);
  await restart(page);
}

export async function typeQuery(page, script) {
  await field(page, "Query").fill(script);
  await settled(page);
}

export const number = (text) => Number(text.replaceAll(",", ""));

/** The records that each receiver gets in the whole run. */
export const loads = async (page) => (await page.locator(".receivers .total").allTextContents()).map(number);

export const cells = (rows) => rows.evaluateAll((all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)));

/** The changelog on screen, as Flink's print connector writes it at parallelism 1. */
export async function changelog(page) {
  return (await cells(page.locator(".changelog tbody tr"))).map(([kind, row]) => `${kind}[${row}]\n`).join("");
}

/** The result table on screen, as `key: what the stream says`. */
export async function result(page) {
  return Object.fromEntries(await cells(page.locator(".result tbody tr")));
}

export async function exported(page, name) {
  await button(page, "Export").click();
  const download = page.waitForEvent("download", { timeout: 60_000 });
  await page.getByRole("button", { name }).click();
  return readFileSync(await (await download).path(), "utf8");
}

export const openFile = (page, name, text) =>
  page.locator("input[type=file]").last().setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

export async function sharedLink(page) {
  await button(page, "Share").click();
  return field(page, "Link").inputValue();
}

export const dropFlights = (page) => dropFile(page, process.env.FLIGHTS_CSV, { x: 600, y: 300 });

/** Drags a file in from outside the browser, as a user does. */
export async function dropFile(page, path, { x, y }) {
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  const drag = (type) => devtools.send("Input.dispatchDragEvent", { type, x, y, data });
  await drag("dragEnter");
  await drag("dragOver");
  await expect(page.locator(".drop-zone")).toBeVisible();
  await drag("drop");
}
