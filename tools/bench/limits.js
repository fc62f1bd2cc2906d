// The page's limits that take too much memory for `./dev test`: how soon each is met, and what is held by then.
import { button, field, open, seek, settled } from "../../tests/browser/page.js";
import { PATIENCE, withSite } from "./chromium.js";
import { moves, script } from "./inputs.js";
import { atMost, figure } from "./report.js";

/** Wasm has no more. */
const MOST_MB = 4000;

const list = (count, item) => Array.from({ length: count }, (_, place) => item(place)).join(", ");
const numbers = (count, name) => `(VALUES ${list(count, (n) => `(${n})`)}) AS ${name} (n)`;
const pairs = (left, right) => `${numbers(left, "a")} JOIN ${numbers(right, "b")} ON SIGN(a.n + 1) = SIGN(b.n + 1)`;

async function run(page, query) {
  await field(page, "Query").fill(query);
  await settled(page, PATIENCE);
}

/** For each limit, the words with which the page meets it, and the way there. */
const LIMITS = {
  "a job's state": ["2000 MB of memory", (page) => run(page, `SELECT ${list(200, (n) => `AVG(a.n + ${n})`)} FROM ${pairs(1000, 1000)} GROUP BY a.n, b.n`)],
  "a job's wide rows": ["2000 MB of memory", (page) => run(page, `SELECT b.n, ${list(200, (n) => `a.n + ${n}`)} FROM ${pairs(1000, 1000)}`)],
  "a saved changelog": ["250 MB", async (page) => {
    await run(page, `SELECT LPAD('', 1000, 'x'), a.n + b.n FROM ${pairs(600, 600)}`);
    await button(page, "Export").click();
    await page.getByRole("button", { name: /changelog as text/i }).click();
  }],
  "the sink's table": ["grown past 1,000,000 rows", async (page) => {
    await run(page, `SELECT a.n, b.n FROM ${pairs(1001, 1000)}`);
    await seek(page, "end", PATIENCE);
  }],
  "a search's input": ["up to 1000000 input rows", async (page) => {
    const path = moves(1_100_000);
    await run(page, script("SELECT city_id, COUNT(*) FROM moved GROUP BY city_id", path));
    await page.locator("input[type=file]").last().setInputFiles(path);
    await page.getByText("1,100,000 rows").first().waitFor();
    await settled(page, PATIENCE);
    await button(page, "Find an order that breaks this").click();
  }],
};

export async function limits() {
  for (const [name, [words, reach]] of Object.entries(LIMITS)) {
    await withSite(async (page, watchMemory) => {
      await open(page, "retract");
      const [peak, start] = [await watchMemory(), performance.now()];
      await reach(page);
      await page.getByText(words).first().waitFor({ timeout: 60_000 });
      atMost(`past the limit of ${name}, peak MB`, peak(), MOST_MB, `said so ${figure((performance.now() - start) / 1000)} s after the query was typed`);
    });
  }
}
