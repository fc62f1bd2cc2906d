// The three experiments, and the glossary.
import { experiment } from "./lab.js";
import { button, expect, field, menu, seek, settled, sharedLink, step, test } from "./page.js";

test.use({ reducedMotion: "reduce" });

test("a subscriber who is attached mid-run is part of the scenario", async ({ page }) => {
  await page.goto(experiment("subscribers", 5));
  const heard = page.locator(".listener .who .muted");
  await expect(heard).toHaveText(["got 1–3 · left", "got 3–5", "not subscribed"]);
  await button(page, "Subscribe: C").click();
  await expect(heard.last()).toHaveText("got 4–5");
  await expect(page.locator(".lab-why")).toContainText("C subscribes and is at once handed the last 2 records");
  await expect(button(page, "Leave: C")).toBeFocused();
  await button(page, "Back").click();
  await expect(heard.last()).toHaveText("not subscribed");

  await seek(page, 7);
  await menu(page, "Shared by").selectOption({ label: "broadcast" });
  await settled(page);
  const link = await sharedLink(page);
  await page.goto(experiment("totals", 0));
  await page.goto(link);
  await expect(heard).toHaveText(["got 1–3 · left", "got 5–6 · ended", "got 6 · ended"]);
});

test("without an end a batch never answers, and the page says where the simulation stops", async ({ page }) => {
  await page.goto(experiment("totals", 31));
  await button(page, "at the end").click();
  await settled(page);
  await expect(page.locator("td.answer").first()).toHaveText("30");
  await button(page, "unbounded").click();
  await expect(page.locator(".position")).toHaveText("step 31 · no end");
  await seek(page, "end");
  await expect(page.locator("td.answer")).toHaveText(Array(7).fill("no answer yet"));
  await expect(page.locator(".size")).toHaveText(["1", "1", "2", "1", "1", "9", "100,000"]);
  await expect(page.locator(".notice")).toContainText("stops after 100,000 steps");
});

test("a false identity is counted once for each subtask, and a mistake names its field", async ({ page }) => {
  await page.goto(experiment("reduce", 10));
  const answers = page.locator(".reduced b");
  await expect(answers).toHaveText(["61 ✗", "41"]);
  await expect(page.locator(".laws .differs").first()).toContainText("A false identity");
  await field(page, "Combiner").fill("a + c");
  await expect(page.getByRole("alert")).toContainText("Combiner the only names that it can use are a and b");
  await field(page, "Combiner").fill("a + b - 10");
  await expect(answers).toHaveText(["41", "41"]);
  await expect(page.locator(".comparison .differs")).toHaveCount(0);
  await button(page, "×8 41").click();
  await expect.poll(() => step(page)).toBe(15);
});

test("a label opens its term, which leads to the whole glossary", async ({ page }) => {
  await page.goto("./#partition");
  const card = page.locator(".term-card:popover-open");
  await button(page, "key groups").press("Enter");
  await expect(card).toContainText("KeyGroupRangeAssignment");
  await page.keyboard.press("Escape");
  await expect(card).toHaveCount(0);
  await page.keyboard.press("Enter");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/#glossary\/key-group$/);
  await expect(page.locator(".glossary :focus")).toContainText("key group");
  await expect(page.locator(".glossary :focus")).toBeInViewport();
  await page.getByRole("textbox").fill("反压");
  await expect(page.locator(".glossary dt")).toHaveText(["backpressure"]);
});
