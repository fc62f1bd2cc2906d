// The command line, beside real Flink and beside the `csv` crate.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CITY_COUNT, flights, inData, moves, script } from "./inputs.js";
import { atLeast, atMost, figure, median, medianPair } from "./report.js";

export const CITY_ROWS = 3_000_000;

const MINI_BATCH = `SET 'table.exec.mini-batch.enabled' = 'true';
SET 'table.exec.mini-batch.allow-latency' = '1 s';
SET 'table.exec.mini-batch.size' = '1000';
SET 'table.optimizer.distinct-agg.split.enabled' = 'true';`;
const VISITS = "(SELECT person_id, LAST_VALUE(city_id) AS city_id, COUNT(*) AS n FROM moved GROUP BY person_id)";

const SUMS = "(SELECT person_id, SUM(CHAR_LENGTH(city_id)) AS n FROM moved GROUP BY person_id)";
const top = (table, window, places) => `(SELECT * FROM (SELECT *, ROW_NUMBER() OVER (${window}) AS place FROM ${table}) WHERE place ${places})`;

const HOUR = "INTERVAL '1' HOUR";
const windows = (kind, lengths) => `${kind}(TABLE timed, DESCRIPTOR(ts), ${lengths})`;
const perCity = (table) => `SELECT city_id, COUNT(*) FROM ${table} GROUP BY window_start, window_end, city_id`;
const HOURLY = `(SELECT window_start, window_end, person_id, COUNT(*) AS n FROM ${windows("TUMBLE", HOUR)} GROUP BY window_start, window_end, person_id)`;
const LATEST = top("timed", "PARTITION BY person_id ORDER BY ts DESC", "= 1");
const ONE = "CAST(1 AS BIGINT)";

/** One query for each operator that goes by time. */
const TIME_KINDS = {
  "TUMBLE": [perCity(windows("TUMBLE", HOUR))],
  "HOP": [perCity(windows("HOP", `INTERVAL '10' MINUTE, ${HOUR}`))],
  "CUMULATE": [perCity(windows("CUMULATE", `INTERVAL '10' MINUTE, ${HOUR}`))],
  "SESSION": [perCity("SESSION(TABLE timed PARTITION BY city_id, DESCRIPTOR(ts), INTERVAL '1' MINUTE)")],
  "GROUP BY HOP": [`SELECT city_id, COUNT(*) FROM timed GROUP BY HOP(ts, INTERVAL '30' MINUTE, ${HOUR}), city_id`],
  "window Top-N": [`SELECT person_id, place FROM ${top(windows("TUMBLE", HOUR), "PARTITION BY window_start, window_end, city_id ORDER BY person_id", "<= 3")}`],
  "a window join": [`SELECT a.person_id, b.n FROM ${HOURLY} AS a JOIN ${HOURLY} AS b
    ON a.person_id = b.person_id AND a.window_start = b.window_start AND a.window_end = b.window_end`],
  "OVER": [`SELECT city_id, COUNT(*) OVER (PARTITION BY city_id ORDER BY ts RANGE BETWEEN ${HOUR} PRECEDING AND CURRENT ROW) FROM timed`],
  "an interval join": [`SELECT a.city_id, ${ONE} FROM timed AS a JOIN timed AS b ON a.person_id = b.person_id AND b.ts BETWEEN a.ts AND a.ts + INTERVAL '2' SECOND`],
  "a temporal join": [`CREATE VIEW latest AS SELECT person_id, city_id, ts FROM ${LATEST};
    INSERT INTO nowhere SELECT b.city_id, ${ONE} FROM timed AS a JOIN latest FOR SYSTEM_TIME AS OF a.ts AS b ON a.person_id = b.person_id`],
  "ORDER BY time": [`SELECT city_id, ${ONE} FROM timed ORDER BY ts`],
};

/** One query for each other kind of operator. None has output that grows faster than its input. */
const KINDS = {
  "the city count": [CITY_COUNT],
  "deduplication": [`SELECT city_id, COUNT(*) FROM ${top("moved", "PARTITION BY person_id ORDER BY event_time DESC", "= 1")} GROUP BY city_id`],
  "MIN and LAST_VALUE that retract": [`SELECT city_id, MIN(n) + LAST_VALUE(n) FROM ${VISITS} GROUP BY city_id`],
  "COUNT DISTINCT": ["SELECT city_id, COUNT(DISTINCT person_id) FROM moved GROUP BY city_id"],
  "split distinct in mini-batches": ["SELECT city_id, COUNT(DISTINCT person_id) FROM moved GROUP BY city_id", MINI_BATCH],
  "Top-N of inserts": [`SELECT person_id, place FROM ${top("moved", "PARTITION BY city_id ORDER BY event_time DESC", "<= 3")}`],
  "Top-N that retracts": [`SELECT person_id, n FROM ${top(VISITS, "PARTITION BY city_id ORDER BY n", "<= 3")}`],
  "Top 10 of a SUM": [`SELECT person_id, CAST(n AS BIGINT) FROM ${top(SUMS, "ORDER BY n DESC", "<= 10")}`],
  "a join of two updating tables": [`SELECT a.city_id, b.n FROM ${VISITS} AS a JOIN ${SUMS} AS b ON a.person_id = b.person_id`],
  "a join that keeps every row": ["SELECT person_id, CAST(n AS BIGINT) FROM moved JOIN (SELECT city_id AS c, 1 AS n FROM moved GROUP BY city_id) ON city_id = c"],
  "the materializer": [`INSERT INTO keyed SELECT city_id, n FROM ${VISITS} ON CONFLICT DO DEDUPLICATE`],
};

/** Runs a program under GNU time, which adds the peak of its memory to what it prints. */
function measure(...command) {
  const start = performance.now();
  const { status, stderr, error } = spawnSync("time", ["-f", "%M", ...command], { stdio: ["ignore", "ignore", "pipe"], encoding: "utf8" });
  if (status !== 0) throw new Error(`${command.join(" ")} failed: ${error ?? stderr}`);
  return { seconds: (performance.now() - start) / 1000, megabytes: Number(stderr.trim().split("\n").at(-1)) * 0.001024 };
}

const skewlab = (...words) => measure(process.env.SKEWLAB_BIN, ...words);

function scriptFile(query, path, options) {
  writeFileSync(inData("job.sql"), script(query, path, options));
  return inData("job.sql");
}

const atParallelism = (subtasks) => `SET 'parallelism.default' = '${subtasks}';`;

/** What Flink takes for a query, less what it takes for one row. The first run may fetch it, and is not timed. */
function flinkTime(query, subtasks, input) {
  const file = (rows) => scriptFile(query, input(rows), atParallelism(subtasks));
  const run = (rows) => measure("python3", "-B", "tools/flink", "sql", "--optimise", file(rows)).seconds;
  const [, startUp, whole] = [1, 1, CITY_ROWS].map(run);
  return whole - startUp;
}

/** The two take turns, and the median turn counts. */
export async function compareRates(name, bound, time, { query = CITY_COUNT, subtasks = 1, input = moves, turns = 3 } = {}) {
  const pairs = [];
  while (pairs.length < turns) pairs.push([flinkTime(query, subtasks, input), await time()]);
  const ratios = pairs.map(([flink, own]) => flink / own);
  const [flink, own] = pairs[ratios.indexOf(median(ratios))].map((seconds) => `${figure(CITY_ROWS / seconds)} rows/s`);
  atLeast(`${name} ÷ Flink`, median(ratios), bound, `${own} against ${flink}; turns: ${ratios.map(figure).join(", ")}`);
}

export async function city() {
  for (const [subtasks, bound] of [[1, 10], [8, 8]]) {
    const run = () => skewlab("run", scriptFile(CITY_COUNT, moves(CITY_ROWS), atParallelism(subtasks))).seconds;
    await compareRates(`city count at parallelism ${subtasks}, native`, bound, run, { subtasks });
  }
}

export function keys() {
  const [once, more] = [1, 10].map((times) => {
    const both = () => [skewlab("keys", flights(times), "--column", "tailnum", "--parallelism", "8"), measure(process.env.BARE_CSV_BIN, flights(times))];
    const [own, bare] = medianPair(7, () => both().map((run) => run.seconds));
    atMost(`keys ÷ bare csv, flights × ${times}`, own / bare, 2, `${figure(own)} s against ${figure(bare)} s`);
    return both()[0].megabytes;
  });
  atMost("keys, memory at ten times the rows", more / once, 1.1, `${figure(more)} MB against ${figure(once)} MB`);
}

/** There are few enough people for nearly all to appear in the shorter file, so that a row is the same work in both. */
function tenfold(kinds) {
  for (const [name, [query, options]] of Object.entries(kinds)) {
    for (const [keys, hot] of [["even", 0], ["hot", 0.8]]) {
      const time = (rows) => skewlab("run", scriptFile(query, moves(rows, 10_000, hot), options)).seconds;
      const [short, long] = medianPair(3, () => [time(100_000), time(1_000_000)]);
      atMost(`ten times the rows, ${name}, ${keys}`, long / short, 13, `${figure(long)} s against ${figure(short)} s`);
    }
  }
}

export const scaling = () => tenfold(KINDS);
export const timers = () => tenfold(TIME_KINDS);

const endless = (query) => `CREATE TABLE clicks (page INT, at_time AS PROCTIME())
WITH ('connector' = 'datagen', 'rows-per-second' = '100', 'fields.page.min' = '1', 'fields.page.max' = '300');
CREATE TABLE nowhere (page INT, n BIGINT) WITH ('connector' = 'blackhole');
INSERT INTO nowhere ${query};`;
const MINUTELY = "SELECT page, COUNT(*) FROM TUMBLE(TABLE clicks, DESCRIPTOR(at_time), INTERVAL '1' MINUTE) GROUP BY window_start, window_end, page";

export async function tumble() {
  // At a row a second, each row is followed by a watermark.
  for (const [perSecond, length] of [[1000, "INTERVAL '1' MINUTE"], [1, HOUR]]) {
    const [query, input] = [perCity(windows("TUMBLE", length)), (rows) => moves(rows, undefined, 0, perSecond)];
    const run = () => skewlab("run", scriptFile(query, input(CITY_ROWS))).seconds;
    await compareRates(`tumbling count, ${perSecond} a second of event time,`, 5, run, { query, input, turns: 5 });
  }
  // Every run keeps its input, so the job's own memory is what it takes beyond a run that only passes the rows on.
  const peak = (query, rows) => {
    writeFileSync(inData("job.sql"), endless(query));
    return skewlab("run", inData("job.sql"), "--open", "--rows", `${rows}`).megabytes;
  };
  for (const rows of [300_000, 3_000_000]) {
    const [windowed, plain] = [MINUTELY, `SELECT page, ${ONE} FROM clicks`].map((query) => peak(query, rows));
    atMost(`an endless windowed job's memory ÷ its input's, ${figure(rows)} rows`, windowed / plain, 1.1, `${figure(windowed)} MB against ${figure(plain)} MB`);
  }
}

export function constants() {
  const list = (count) => Array.from({ length: count }, (_, nth) => `'p${nth * 7}'`).join(", ");
  const query = (count) => `SELECT city_id, CAST(1 AS BIGINT) FROM moved WHERE person_id IN (${list(count)})`;
  const [few, many] = medianPair(3, () => [500, 5000].map((count) => skewlab("run", scriptFile(query(count), moves(1_000_000))).seconds));
  atMost("IN with 5,000 constants ÷ with 500", many / few, 2, `${figure(many)} s against ${figure(few)} s`);
}

/** Orders joined to sellers and summed per seller and day, at parallelism 24. The rows go to the null device. */
export function advice() {
  const folder = join(import.meta.dirname, "on-call");
  if (!existsSync(inData("sellers.jsonl"))) execFileSync("python3", ["-B", join(folder, "make_data.py")], { cwd: inData(".") });
  const job = [join(folder, "job.sql"), ...["orders", "sellers"].flatMap((name) => ["--table", `${name}=${inData(`${name}.jsonl`)}`])];
  for (const [name, flags, bound] of [["the diagnosis", ["--no-cures"], 1.5], ["the whole advice", [], 10]]) {
    const [plain, advised] = medianPair(5, () => [skewlab("run", ...job), skewlab("advise", ...job, ...flags)].map((run) => run.seconds));
    atMost(`on-call job, ${name} ÷ a plain run`, advised / plain, bound, `${figure(advised)} s against ${figure(plain)} s`);
  }
}
