// A worker that really runs out of memory, in a browser that gives a Wasm program 32 MB.
import { launchOptions } from "./playwright.config.js";
import { expect, field, loads, open, openFile, setNumber, settled, test } from "./page.js";

test.use({
  launchOptions: { ...launchOptions, args: [...launchOptions.args, "--js-flags=--wasm-max-mem-pages=512"] },
  expectedErrors: /unreachable/,
});

test("a job with more keys than fit in memory leaves the last good run on screen", async ({ page }) => {
  await open(page, "partition");
  const before = await loads(page);
  const keys = { generated: { distribution: { zipf: { exponent: 0.1 } }, keys: 1_000_000, records: 1_000_000 } };
  const partition = { keys, key: [{ name: "key", type: "STRING" }], partitioner: "key-by", source_parallelism: 1, parallelism: 5 };
  await openFile(page, "many.skewlab.json", JSON.stringify({ version: 1, job: { partition } }));
  await expect(page.getByRole("alert")).toContainText("restarted", { timeout: 60_000 });
  await settled(page);
  expect(await loads(page)).toEqual(before);
  await expect(field(page, "Parallelism")).toHaveValue("5");
  await setNumber(page, "Records", 100);
  await setNumber(page, "Distinct keys", 100);
  await expect.poll(() => loads(page)).toHaveLength(5);
});
