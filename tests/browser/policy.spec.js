// The content security policy, under which every other test runs too.
import { expect, open, test } from "./page.js";

test.use({ expectedErrors: /^(script-src-elem|style-src-attr|style-src-elem) refuses/ });

test("the page refuses inline scripts and styles, and the tests hear of it", async ({ page }) => {
  const refused = [];
  page.on("pageerror", (error) => refused.push(error.message.split(" ")[0]));
  await open(page, "partition");
  expect(refused).toEqual([]);
  await page.evaluate(() => {
    const add = (tag, textContent) => document.body.append(Object.assign(document.createElement(tag), { textContent }));
    add("script", "document.title = 'changed'");
    add("style", "main { display: none }");
    document.querySelector("main").setAttribute("style", "display: none");
  });
  await expect.poll(() => refused).toEqual(["script-src-elem", "style-src-elem", "style-src-attr"]);
  await expect(page).toHaveTitle("skewlab");
  await expect(page.locator("main")).toBeVisible();
});
