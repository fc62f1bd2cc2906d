// Storage that is really full, and a frame that really has none.
import { atBeat } from "./learn.js";
import { button, expect, inRepository, loads, open, setNumber, test } from "./page.js";
import { serve } from "./server.js";

test.use({ reducedMotion: "reduce" });

function fillStorage() {
  for (let size = 1 << 22, name = 0; size > 0; name++) {
    try {
      localStorage.setItem(name, "x".repeat(size));
    } catch {
      size >>= 1;
    }
  }
}

test("full storage is said to be so once, and work is kept again when there is room", async ({ page }) => {
  await open(page, "partition");
  await page.evaluate(fillStorage);
  await setNumber(page, "Parallelism", 5);
  await expect(page.getByRole("alert")).toContainText("not keeping your work");
  await button(page, "Close").click();
  await setNumber(page, "Parallelism", 6);
  expect(await loads(page)).toHaveLength(6);
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expect(page.locator(".job-name")).toContainText("Not saved");
  const asked = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  await (await asked).dismiss();

  await page.evaluate(() => localStorage.clear());
  await setNumber(page, "Parallelism", 7);
  await page.reload();
  await expect.poll(() => loads(page)).toHaveLength(7);
});

// A sandboxed frame is a stranger to every server, even its own.
const shared = test.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads from this pattern what a fixture needs.
  baseURL: async ({}, use) => {
    const { server, address } = await serve(inRepository("dist"), { headers: () => ({ "Access-Control-Allow-Origin": "*" }) });
    await use(address);
    server.close();
  },
});

shared("a sandboxed frame runs a lesson, and says that progress is not kept", async ({ page }) => {
  await page.goto("./lessons/course.txt");
  await page.setContent('<iframe sandbox="allow-scripts" src="../#learn/key-by" width="1300" height="800"></iframe>');
  const guest = page.frames()[1];
  await atBeat(guest, 0);
  await expect(guest.evaluate(() => localStorage.length)).rejects.toThrow("SecurityError");
  await expect(guest.getByRole("alert")).toContainText("not keeping your work");
  await guest.getByRole("link", { name: "Partition", exact: true }).click();
  await setNumber(guest, "Parallelism", 5);
  await expect.poll(() => loads(guest)).toHaveLength(5);
});
