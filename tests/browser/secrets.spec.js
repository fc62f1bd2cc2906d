// A link carries what the simulation reads of a script, and none of its passwords.
import { inflateSync } from "node:zlib";
import { button, changelog, expect, field, open, seek, sharedLink, test, typeQuery } from "./page.js";

const SCRIPT = `SET 'taskmanager.token' = 'hush-1';
CREATE TABLE db (n INT) WITH ('connector' = 'jdbc', 'url' = 'jdbc:mysql://hush-2/db', 'password' = 'hush-3');
CREATE TABLE topic (n INT) WITH ('connector' = 'kafka', 'format' = 'json',
  'properties.sasl.jaas.config' = 'a required password="hush-4";');
-- 'password' = 'hush-5'
INSERT INTO db SELECT * FROM (VALUES (1), (2))`;

const contents = (address) => inflateSync(Buffer.from(address.match(/#s=([\w-]+)/)[1], "base64url")).toString();

test("a link and an embed leave out passwords, say so, and open the same run", async ({ page }) => {
  await open(page, "retract");
  await typeQuery(page, SCRIPT);
  const link = await sharedLink(page);
  await expect(page.locator(".left-out")).toContainText("taskmanager.token, url, password, properties.sasl.jaas.config");
  await expect(page.getByRole("dialog")).toContainText("its rows are in the link");
  await page.getByText("Embed in another page").click();
  for (const address of [link, await field(page, "HTML to embed").inputValue()]) {
    expect(contents(address)).toContain("'connector' = 'jdbc'");
    expect(contents(address)).not.toContain("hush");
  }
  await page.keyboard.press("Escape");
  await expect(field(page, "Query")).toHaveValue(SCRIPT);

  await page.goto(link);
  await expect(field(page, "Query")).toHaveValue(/'password' = ''\)/);
  await seek(page, "end");
  expect(await changelog(page)).toBe("+I[1]\n+I[2]\n");
});

test("a script whose quotes do not close gets into no link", async ({ page }) => {
  await open(page, "retract");
  await typeQuery(page, SCRIPT.replace("'url'", "'url"));
  await button(page, "Share").click();
  const links = await field(page, "Link").evaluateAll((fields) => fields.map((it) => it.value));
  expect(links.map(contents).join()).not.toContain("hush");
  await expect(page.getByRole("dialog").locator(".notice").first()).toBeVisible();
});
