// Opening the built site in a Chromium of its own, with meters on the page.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chromium } from "@playwright/test";

export const PATIENCE = 600_000;

/** Runs in the page before the app does. */
function installMeters() {
  const meters = (window.meters = { roundTrips: [], longestTask: 0, progress: new Set() });
  new PerformanceObserver((tasks) => {
    meters.longestTask = Math.max(meters.longestTask, ...tasks.getEntries().map((task) => task.duration));
  }).observe({ type: "longtask" });
  // A round trip is from asking for the frame of another step until a frame comes.
  let asked = { ticket: null };
  window.Worker = class extends Worker {
    constructor(...address) {
      super(...address);
      this.addEventListener("message", ({ data }) => {
        if (data.Reply?.reply.Frame && data.Reply.ticket === asked.ticket) meters.roundTrips.push(performance.now() - asked.at);
      });
    }
    postMessage(message) {
      const step = message.Command?.command.Show?.step;
      if (step !== undefined && step !== asked.step) asked = { step, ticket: message.Command.ticket, at: performance.now() };
      super.postMessage(message);
    }
  };
  new MutationObserver(() => {
    const bar = document.querySelector(".status progress");
    if (bar) meters.progress.add(bar.value);
    if (bar) meters.busySince ??= performance.now();
    else if (meters.busySince) meters.busyFor ??= performance.now() - meters.busySince;
  }).observe(document, { subtree: true, childList: true, attributeFilter: ["value"] });
}

export const resetMeters = (page) =>
  page.evaluate(() => Object.assign(window.meters, { roundTrips: [], longestTask: 0, progress: new Set(), busySince: null, busyFor: null }));

/**
 * Hands `use` a page, and a way to start watching memory. That gives a function for the most MB that the process of
 * the page and its worker has had since.
 */
export async function withSite(use) {
  const serve = ["-u", "-m", "http.server", "0", "--bind", "127.0.0.1", "--directory", process.env.BENCH_SITE];
  const server = spawn("python3", serve, { stdio: ["ignore", "pipe", "ignore"] });
  const port = String(await once(server.stdout, "data")).match(/port (\d+)/)[1];
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM || undefined, args: ["--disable-quic"] });
  let sampler;
  try {
    const page = await browser.newPage({ baseURL: `http://127.0.0.1:${port}/`, viewport: { width: 1440, height: 900 }, locale: "en-US" });
    page.setDefaultTimeout(PATIENCE);
    await page.addInitScript(installMeters);
    return await use(page, async () => {
      const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
      const renderers = processInfo.filter((it) => it.type === "renderer").map((it) => it.id);
      let peak = 0;
      const sample = () => {
        const sizes = execFileSync("ps", ["-o", "rss=", "-p", renderers.join(",")], { encoding: "utf8" }).trim().split(/\s+/);
        return (peak = Math.max(peak, ...sizes.map((kilobytes) => kilobytes * 0.001024)));
      };
      sampler = setInterval(sample, 200);
      return sample;
    });
  } finally {
    clearInterval(sampler);
    await browser.close();
    server.kill();
  }
}
