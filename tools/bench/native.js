// The command line, beside real Flink and beside the `csv` crate.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { CITY_COUNT, flights, inData, moves, script } from "./inputs.js";
import { atLeast, atMost, figure, medianOf, medianPair } from "./report.js";

export const CITY_ROWS = 3_000_000;

const MINI_BATCH = `SET 'table.exec.mini-batch.enabled' = 'true';
SET 'table.exec.mini-batch.allow-latency' = '1 s';
SET 'table.exec.mini-batch.size' = '1000';
SET 'table.optimizer.distinct-agg.split.enabled' = 'true';`;
const VISITS = "(SELECT person_id, LAST_VALUE(city_id) AS city_id, COUNT(*) AS n FROM moved GROUP BY person_id)";

/** One query for each kind of operator, each with state that its keys bound. */
const KINDS = {
  "the city count": [CITY_COUNT],
  "deduplication": [`SELECT city_id, COUNT(*) FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY person_id ORDER BY event_time DESC) AS place
    FROM moved) WHERE place = 1 GROUP BY city_id`],
  "MIN and LAST_VALUE that retract": [`SELECT city_id, MIN(n) + LAST_VALUE(n) FROM ${VISITS} GROUP BY city_id`],
  "split distinct in mini-batches": ["SELECT city_id, COUNT(DISTINCT person_id) FROM moved GROUP BY city_id", MINI_BATCH],
  "Top-N that retracts": [`SELECT person_id, n FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY city_id ORDER BY n) AS place
    FROM ${VISITS}) WHERE place <= 3`],
  "a join of two updating tables": [`SELECT a.city_id, b.n FROM ${VISITS} AS a JOIN ${VISITS} AS b ON a.person_id = b.person_id`],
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

let flinkSeconds;

/** What Flink takes for the city count, less what it takes for one row. Its first call may fetch it, and is not timed. */
export function flinkTime() {
  const run = (rows) => measure("python3", "-B", "tools/flink", "sql", "--optimise", scriptFile(CITY_COUNT, moves(rows))).seconds;
  flinkSeconds ??= [1, 1, CITY_ROWS].map(run).slice(1).reduce((startUp, whole) => whole - startUp);
  return flinkSeconds;
}

export function reportCityRate(where, seconds, bound) {
  const rate = (time) => `${figure(CITY_ROWS / time)} rows/s`;
  atLeast(`city count, ${where} ÷ Flink`, flinkTime() / seconds, bound, `${rate(seconds)} against ${rate(flinkTime())}`);
}

export async function city() {
  reportCityRate("native", await medianOf(3, () => skewlab("run", scriptFile(CITY_COUNT, moves(CITY_ROWS))).seconds), 10);
}

export function keys() {
  const [once, tenfold] = [1, 10].map((times) => {
    const both = () => [skewlab("keys", flights(times), "--column", "tailnum", "--parallelism", "8"), measure(process.env.BARE_CSV_BIN, flights(times))];
    const [own, bare] = medianPair(7, () => both().map((run) => run.seconds));
    atMost(`keys ÷ bare csv, flights × ${times}`, own / bare, 2, `${figure(own)} s against ${figure(bare)} s`);
    return both()[0].megabytes;
  });
  atMost("keys, memory at ten times the rows", tenfold / once, 1.1, `${figure(tenfold)} MB against ${figure(once)} MB`);
}

/** There are few enough people for nearly all to appear in the shorter file, so that a row is the same work in both. */
export function scaling() {
  for (const [name, [query, options]] of Object.entries(KINDS)) {
    const time = (rows) => skewlab("run", scriptFile(query, moves(rows, 10_000), options)).seconds;
    const [short, long] = medianPair(3, () => [time(100_000), time(1_000_000)]);
    atMost(`ten times the rows, ${name}`, long / short, 12, `${figure(long)} s against ${figure(short)} s`);
  }
}
