// The site's archive, and the single HTML file.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { fixtures, placeSingleFile, unpackSite } from "./packages.js";
import { PLANTED_ERROR, expect, field, inRepository, loads, openFile, setNumber, settled, sharedLink, test as base } from "./page.js";
import { TYPES, policyOf, serve } from "./server.js";
import { tour } from "./tour.js";

const test = base.extend(fixtures);

test.use({ reducedMotion: "reduce" });

const LICENCE = readFileSync(inRepository("LICENSE"), "utf8");

// `baseURL` is where requests may go: any other fails the test.
const hosted = test.extend({
  baseURL: async ({ folder }, use) => {
    unpackSite(join(folder, "tools/v1"));
    const policy = policyOf(join(folder, "tools/v1/skewlab/index.html")).replace(" blob:", "");
    const headers = () => ({ "Content-Security-Policy": policy, "X-Content-Type-Options": "nosniff" });
    const { server, address } = await serve(folder, { types: { ...TYPES, ".wasm": "text/plain" }, headers });
    await use(`${address}tools/v1/skewlab/`);
    server.close();
  },
});

hosted("the archive runs in a folder of a server that does not know Wasm", async ({ page, request }) => {
  await page.goto("./");
  await tour(page);
  expect(await (await request.get("./LICENSE")).text()).toBe(LICENCE);
  const notices = (await (await request.get("./THIRD-PARTY.txt")).text()).split("=".repeat(80));
  expect(notices.find((it) => it.includes("\nmurmur3 v") && it.includes("Permission is hereby granted"))).toBeDefined();
});

test.describe("without a server", () => {
  test.use({ baseURL: ({ folder }, use) => use(`${pathToFileURL(folder)}/`), offline: true });

  test("the archive says that it needs one", async ({ page, folder }) => {
    unpackSite(folder);
    await page.goto("./skewlab/index.html");
    await expect(page.getByRole("alert")).toContainText("a web server");
  });

  test("the single file runs every screen, and asks for nothing", async ({ page, context, folder }) => {
    const [address, asked] = [placeSingleFile(folder), []];
    context.on("request", (request) => request.url().startsWith("blob:") || asked.push(request.url()));
    await page.goto(address);
    await tour(page);
    expect(asked).toEqual([address]);
    expect(readFileSync(new URL(address), "utf8").includes(LICENCE), "it holds the licence").toBe(true);
  });

  test("the single file holds every file of the site", async ({ page, folder }) => {
    await page.goto(placeSingleFile(folder));
    await expect.poll(() => loads(page)).toHaveLength(8);
    const path = (name) => inRepository(`dist/${name}`);
    const names = readdirSync(path(""), { recursive: true }).filter((it) => statSync(path(it)).isFile() && it !== "index.html");
    const digest = async (name) => {
      const hash = await crypto.subtle.digest("SHA-256", await (await fetch(`./${name}?query`)).arrayBuffer());
      return btoa(String.fromCharCode(...new Uint8Array(hash)));
    };
    for (const name of names) {
      expect(await page.evaluate(digest, name), name).toBe(createHash("sha256").update(readFileSync(path(name))).digest("base64"));
    }
    expect(await page.evaluate(async () => (await fetch("./lessons/none.toml")).status)).toBe(404);
  });

  test("the single file reads a file, outlives its worker, keeps work, and can be embedded", async ({ page, folder }) => {
    await page.goto(placeSingleFile(folder));
    await expect.poll(() => loads(page)).toHaveLength(8);
    await expect.poll(() => page.workers()).toHaveLength(1);
    await setNumber(page, "Parallelism", 40);
    await page.workers()[0].evaluate((message) => self.reportError(new Error(message)), PLANTED_ERROR);
    await expect(page.getByRole("alert")).toContainText("restarted");
    await openFile(page, "keys.csv", "carrier,flight\nUA,1\nUA,2\nB6,3\n");
    await expect.poll(async () => (await loads(page)).reduce((a, b) => a + b)).toBe(3);

    await page.getByRole("link", { name: "Retract" }).click();
    await field(page, "Query").fill("SELECT city_id AS mine FROM moves");
    await page.reload();
    await expect(field(page, "Query")).toHaveValue(/mine/);
    await settled(page);
    expect(await sharedLink(page)).toMatch(/^file:.*#s=/);
    await expect(page.getByRole("dialog")).toContainText("opens only here");
    await page.getByText("Embed in another page").click();
    const snippet = await field(page, "HTML to embed").inputValue();
    expect(snippet).not.toContain("file:");
    writeFileSync(join(folder, "host.html"), snippet);
    await page.goto("./host.html");
    await expect(page.frameLocator("iframe").locator(".subtask").first()).toBeVisible();
  });
});
