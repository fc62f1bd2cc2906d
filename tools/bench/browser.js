// The page, driven as a user would drive it.
import { statSync } from "node:fs";
import { basename } from "node:path";
import { button, field, menu, open, seek, setNumber, settled, typeQuery } from "../../tests/browser/page.js";
import { PATIENCE, resetMeters, withSite } from "./chromium.js";
import { CITY_COUNT, flights, moves, script } from "./inputs.js";
import { CITY_ROWS, compareRates } from "./native.js";
import { atLeast, atMost, figure, median } from "./report.js";

const SIX_FRAMES_MS = 100;

const meter = (page, name) => page.evaluate((name) => window.meters[name], name);

const lastStep = async (page) => Number(await page.locator(".scrubber").getAttribute("max"));

/** Opens a file, and gives the seconds for which the page showed progress. */
async function load(page, path) {
  await resetMeters(page);
  await page.locator("input[type=file]").last().setInputFiles(path);
  await page.waitForFunction(() => window.meters.busyFor, null, { polling: 250 });
  await settled(page, PATIENCE);
  if (await page.locator(".problem").count()) throw new Error(await page.locator(".problem").textContent());
  return (await meter(page, "busyFor")) / 1000;
}

async function prepareCityCount(page, path) {
  await open(page, "retract");
  await field(page, "Query").fill("");
  await typeQuery(page, script(CITY_COUNT, basename(path)));
}

export async function wasm() {
  const run = async (page) => {
    await prepareCityCount(page, moves(CITY_ROWS));
    return load(page, moves(CITY_ROWS));
  };
  await compareRates("city count at parallelism 1, page", 5, () => withSite(run));
}

/** The time is the worker's, from the page's request to the frame's arrival, as for the full run. */
export const jumps = () =>
  withSite(async (page) => {
    const path = moves(330_000);
    await prepareCityCount(page, path);
    const fullMs = 1000 * (await load(page, path));
    const steps = await lastStep(page);
    const timed = async (act) => {
      await resetMeters(page);
      await act();
      await page.waitForFunction(() => window.meters.roundTrips.length);
      return (await meter(page, "roundTrips"))[0];
    };
    const times = { jump: [], Back: [] };
    for (let turn = 1; turn <= 40; turn++) {
      // Multiples of the golden ratio spread evenly, and each lies far from the one before.
      const target = Math.ceil(((turn * 0.618_034) % 1) * steps);
      times.jump.push(await timed(() => page.locator(".scrubber").fill(String(target))));
      times.Back.push(await timed(() => button(page, "Back").dispatchEvent("click")));
      await settled(page, PATIENCE);
    }
    for (const [name, all] of Object.entries(times)) {
      const detail = `${figure(Math.max(...all))} ms, median ${figure(median(all))} ms, against ${figure(fullMs)} ms for ${figure(steps)} steps`;
      atMost(`slowest ${name} of ${all.length} ÷ full run`, Math.max(...all) / fullMs, 1 / 20, detail);
    }
  });

const frameRate = (page) =>
  page.evaluate(async () => {
    const nextFrame = () => new Promise(requestAnimationFrame);
    const start = await nextFrame();
    let [frames, now] = [0, start];
    for (; now - start < 5000; frames++) now = await nextFrame();
    return (1000 * frames) / (now - start);
  });

/** The milliseconds of script that the page runs in two seconds, once its dots have come to rest. */
async function scriptAtRest(page) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable");
  const seconds = async () => {
    await page.waitForTimeout(2000);
    return (await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ScriptDuration").value;
  };
  const before = await seconds();
  return 1000 * ((await seconds()) - before);
}

/** A broadcast from 32 senders to 32 receivers has about 2,200 records in flight, of which 2,000 are drawn. */
export const mesh = () =>
  withSite(async (page) => {
    const empty = await frameRate(page);
    await open(page, "partition");
    await menu(page, "Partitioner").selectOption("broadcast()");
    await setNumber(page, "Source parallelism", 32);
    await setNumber(page, "Parallelism", 32);
    await seek(page, 20_000);
    const inFlight = (await page.locator(".announcer").textContent()).match(/[\d,]+/g).at(-1);
    await page.emulateMedia({ reducedMotion: "no-preference" });
    await menu(page, "Speed").selectOption("16×");
    await button(page, "Play").click();
    const playing = await frameRate(page);
    atLeast("32 × 32 mesh, frame rate ÷ empty loop's", playing / empty, 0.9, `${figure(playing)} against ${figure(empty)} a second, ${inFlight} in flight`);
    await button(page, "Pause").click();
    atMost("ms of script in 2 s, paused", await scriptAtRest(page), 0);
    await button(page, "Play").click();
    // A headless browser has no tab to switch to.
    await page.evaluate(() => {
      Object.defineProperty(document, "hidden", { value: true });
      document.dispatchEvent(new Event("visibilitychange"));
    });
    atMost("ms of script in 2 s, hidden", await scriptAtRest(page), 0);
  });

export async function large() {
  const cases = [
    ["city count", moves(5_900_000), prepareCityCount],
    ["keys of flights", flights(7), (page) => open(page, "partition")],
    ["cures for flights", flights(7), (page) => page.goto("./#fix").then(() => settled(page, PATIENCE))],
  ];
  for (const [name, path, prepare] of cases) {
    await withSite(async (page, watchMemory) => {
      await prepare(page, path);
      const peak = await watchMemory();
      const seconds = await load(page, path);
      const reports = await page.evaluate(() => window.meters.progress.size);
      await seek(page, "end", PATIENCE);
      await seek(page, Math.min(3_000_000, (await lastStep(page)) - 1), PATIENCE);
      const label = `${figure(statSync(path).size / 1e6)} MB, ${name}`;
      atMost(`${label}, peak MB`, peak(), 1000, `loaded in ${figure(seconds)} s, with ${reports} states of progress`);
      atMost(`${label}, longest task in ms`, await meter(page, "longestTask"), SIX_FRAMES_MS, "0 means under 50");
    });
  }
}

/** Its snapshots fill up early, and from then on are only thinned out. */
export const endless = () =>
  withSite(async (page, watchMemory) => {
    await page.goto("./#fix");
    await settled(page, PATIENCE);
    await page.getByText("Rate, Kafka").click();
    await page.getByText("Endless: the records repeat").click();
    await settled(page, PATIENCE);
    const [peak, steps] = [await watchMemory(), await lastStep(page)];
    await seek(page, Math.floor(steps / 10), PATIENCE);
    const early = peak();
    await seek(page, steps, PATIENCE);
    atMost("endless source, memory at ten times the time", peak() / early, 1.1, `${figure(peak())} MB against ${figure(early)} MB`);
  });
