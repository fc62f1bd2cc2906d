// Figures and files hold all of a run, and a choice does not undo another.
import { readFileSync } from "node:fs";
import {
  button, cells, expect, exported, field, loads, menu, open, openFile, seek, setNumber, settled, test, typeQuery,
} from "./page.js";

async function savedRows(page, name) {
  const download = page.waitForEvent("download");
  await button(page, name).click();
  return readFileSync(await (await download).path(), "utf8").slice(1).trimEnd().split("\n");
}

async function pick(page, name, label) {
  await menu(page, name).selectOption({ label });
  await settled(page);
}

async function pasteList(page, keys) {
  await pick(page, "Keys", "Paste a list");
  await field(page, "One key a line").fill(keys.join("\n"));
  await settled(page);
}

const pasteInto = (cell, text) =>
  cell.evaluate((input, pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", pasted);
    input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);

const numbered = (count, name) => Array.from({ length: count }, (_, index) => name(index));

test("the keys file has every key, a column for each field, and the hash's name", async ({ page }) => {
  await open(page, "partition");
  await openFile(page, "k.csv", `a,b\n"x, y",z\n"x, y",z\nx,"y, z"\n${numbered(1049, (it) => `k${it},v\n`).join("")}`);
  await button(page, "Add a column to the key").click();
  await button(page, "SQL").click();
  await settled(page);
  const rows = await savedRows(page, "Save as CSV: Keys");
  expect(rows).toHaveLength(1 + 1051);
  expect(rows.slice(0, 3).join("\n")).toMatch(/^a,b,records,key_group,subtask,api\n"x, y",z,2,\d+,\d,SQL\nx,"y, z",1,/);
  await expect(page.locator(".skew .basis")).toHaveText("SQL hash of STRING, STRING");
  await button(page, "Table: Records per subtask").click();
  const [heading, ...subtasks] = await savedRows(page, "Save as CSV: Records per subtask");
  expect(heading).toBe('"subtask (SQL hash of STRING, STRING)",Records,Largest key: a,Largest key: b');
  expect(subtasks.filter((row) => row.endsWith(',"x, y",z'))).toHaveLength(1);
});

test("without keyBy a subtask names its own largest keys, and counts the others", async ({ page }) => {
  await open(page, "partition");
  // Two senders take turns: the first has seven keys three times each, and the second z twice and 19 others.
  await pasteList(page, numbered(21, (it) => `a${it % 7}\n${it < 2 ? "z" : `b${it}`}`));
  await setNumber(page, "Parallelism", 2);
  await pick(page, "Partitioner", "forward()");
  await page.locator(".receivers .subtask").last().click();
  await expect(page.locator(".working > div")).toHaveText(["z2", "b21", "b31", "b41", "b51", "b61", "14 other keys14", "all records21"]);
  await button(page, "Table: Records per subtask").click();
  expect(await cells(page.locator(".table-form tbody tr"))).toEqual([["0", "21", "a0"], ["1", "21", "z"]]);
});

test("trying other keys and partitioners loses nothing, even over a reload", async ({ page }) => {
  await open(page, "partition");
  await pasteList(page, ["7", "8"]);
  await pick(page, "Key type", "INT");
  await setNumber(page, "Max parallelism", 720);
  await pick(page, "Keys", "Paste keys with counts");
  await pick(page, "Keys", "Flights per airport");
  await pick(page, "Partitioner", "partitionCustom(…)");
  await field(page, "Expression for the subtask").fill("n - 2");
  await pick(page, "Partitioner", "forward()");
  await page.reload();
  await pick(page, "Keys", "Paste a list");
  await pick(page, "Partitioner", "partitionCustom(…)");
  await expect(field(page, "One key a line")).toHaveValue("7\n8");
  await expect(menu(page, "Key type").locator(":checked")).toHaveText("INT");
  await expect(field(page, "Expression for the subtask")).toHaveValue("n - 2");
  await expect(field(page, "Max parallelism")).toHaveValue("720");
  await expect(field(page, "Source parallelism")).toHaveValue("3");
});

test("a Preview setting keeps the key's type, the count column and the text for NULL", async ({ page }) => {
  await open(page, "partition");
  await openFile(page, "k.csv", "id,weight\n1,10\n2,20\n0,5\n");
  await expect(menu(page, "Key column")).toBeVisible();
  await pick(page, "Key type", "BIGINT");
  await page.getByText("Counts and NULLs").click();
  await pick(page, "Count column", "weight");
  await field(page, "Text for NULL").fill("0");
  await page.locator(".reading > button").click();
  for (const [setting, label] of [["Encoding", "GBK"], ["Layout", "one key a line"], ["Layout", "commas"]]) {
    await pick(page, setting, label);
  }
  await button(page, "Close").click();
  await expect(menu(page, "Key type").locator(":checked")).toHaveText("BIGINT");
  await expect(field(page, "Text for NULL")).toHaveValue("0");
  expect((await loads(page)).reduce((sum, load) => sum + load)).toBe(30);
});

test("a note that appears leaves the field focused and Preview open", async ({ page }) => {
  await open(page, "partition");
  await pasteList(page, ["UA", "Tota"]);
  const list = field(page, "One key a line");
  await list.press("l");
  await expect(page.locator(".key-source")).toContainText('"Total" is counted as a key');
  await page.keyboard.type("ly");
  await expect(list).toHaveValue("UA\nTotally");

  await openFile(page, "k.csv", "carrier,n\nUA,1\nB6,2\n");
  await page.locator(".reading > button").click();
  await pick(page, "Encoding", "GBK");
  await expect(page.locator(".reading > button")).toContainText("note");
  await expect(page.getByRole("dialog")).toBeVisible();
});

test("a title, a header and a total are not keys, unless the user says so", async ({ page }) => {
  await open(page, "partition");
  await openFile(page, "k.csv", "Flights of 2013\n\ncarrier\nUA\nB6\nUA\n合计\n");
  const keys = page.locator(".key-table tbody button");
  await expect(keys).toHaveText(["UA", "B6"]);
  await expect(page.locator(".key-source")).toContainText('"合计", is taken for a total');
  await page.locator(".reading > button").click();
  await pick(page, "Last row is a total", "no");
  await button(page, "Close").click();
  await expect(keys).toHaveText(["UA", "B6", "合计"]);
  await pasteList(page, ["UA", "Total"]);
  await expect(page.locator(".key-source")).toContainText('"Total" is counted as a key');
});

test("a pasted column keeps its blank cells and its commas, and its CSV tells NULL from ''", async ({ page }) => {
  await open(page, "retract");
  await typeQuery(page, "SELECT person_id, NULLIF(city_id, city_id) AS nothing FROM moves");
  await setNumber(page, "Parallelism", 1);
  const city = await field(page, "city_id, row 1").inputValue();
  await pasteInto(field(page, "person_id, row 1"), "Lee, Ann\r\n\r\nKim, Bo\r\n");
  for (const [place, name] of ["Lee, Ann", "", "Kim, Bo"].entries()) {
    await expect(field(page, `person_id, row ${place + 1}`)).toHaveValue(name);
  }
  await expect(field(page, "city_id, row 1")).toHaveValue(city);
  await settled(page);
  expect(await exported(page, "Changelog as CSV")).toContain('INSERT,0,"Lee, Ann",NULL\nINSERT,0,,NULL\n');

  await pasteInto(field(page, "person_id, row 1"), "1,5\n2,5\n");
  await expect(field(page, "city_id, row 1")).toHaveValue("5");
  await page.getByRole("switch", { name: "Split the pasted lines as CSV" }).click();
  await expect(field(page, "person_id, row 1")).toHaveValue("1,5");
  await expect(field(page, "city_id, row 1")).toHaveValue(city);
});

test("the topic counts the tombstones of the whole changelog", async ({ page }) => {
  await open(page, "retract");
  await typeQuery(page, "SELECT person_id, LAST_VALUE(city_id) FROM moves GROUP BY person_id");
  await button(page, "Paste").click();
  await field(page, "Rows to paste").fill(numbered(150, (it) => `+I,p${it},Oslo\n-D,p${it},Oslo`).join("\n"));
  await button(page, "Replace the rows").click();
  await page.getByRole("group", { name: "Sink", exact: true }).getByRole("button").last().click();
  await seek(page, "end");
  await button(page, "Topic").click();
  await expect(page.locator(".result .footnote")).toContainText("The last 200 of 300 records. 150 tombstones");
});
