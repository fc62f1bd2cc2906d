"""Random scripts on event time: windows, OVER aggregates, time joins and sorting, on rows of which some are late.

Times are whole seconds, so each rise of a watermark is sent right after its row and never by the wall clock. At
parallelism 1 the whole changelog is then the same on every run. Above that no row is late, as a race would decide it.
"""

import json
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from random import Random

from random_query import Settings
from random_script import DATA_PATH, Script, set_statements

ZONES = ["Asia/Shanghai", "Asia/Kolkata", "America/New_York"]
CALLS = [
    ("COUNT(*)", "BIGINT"),
    ("COUNT(v)", "BIGINT"),
    ("SUM(v)", "INT"),
    ("MAX(v)", "INT"),
    ("MIN(v)", "INT"),
    ("AVG(v)", "INT"),
    ("COUNT(DISTINCT g)", "BIGINT"),
]
IN_ORDER = [("LISTAGG(k)", "STRING"), ("FIRST_VALUE(v)", "INT"), ("LAST_VALUE(v)", "INT"), ("VAR_POP(v)", "INT")]
BOUNDS = [("window_start", "TIMESTAMP(3)"), ("window_end", "TIMESTAMP(3)")]

Columns = list[tuple[str, str]]
Query = tuple[Columns, str]
"""The SELECT list with its types, and all that follows it."""


def seconds(count: int) -> str:
    return f"INTERVAL '{count}' SECOND"


@dataclass
class TimeBuilder:
    random: Random
    settings: Settings
    zone: str | None
    statements: list[str] = field(default_factory=list)
    data: dict[str, str] = field(default_factory=dict)
    races_at_end: bool = False
    """Whether it shows which of two tables sends its final watermark first."""

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def set(self, option: str, value: str) -> None:
        self.statements.insert(0, f"SET 'table.{option}' = '{value}';")

    def rows(self, delay: int) -> list[dict[str, object]]:
        disorder = self.random.choice([delay, 9, 25]) if self.settings.parallelism == 1 else max(delay - 1, 0)
        now, rows = datetime(2024, 3, 1, 9, tzinfo=UTC), []
        for number in range(self.random.randint(8, 22)):
            now += timedelta(seconds=self.random.choice([0, 1, 1, 2, 3, 5, 8, 20][self.settings.parallelism > 1 :]))
            time = now - timedelta(seconds=self.random.randint(0, disorder) * self.chance(0.4))
            row: dict[str, object] = {"id": number, "k": self.random.choice(["a", "a", "b", "c", "南", None])}
            row |= {"g": self.random.randint(1, 3), "v": self.random.choice([None, *range(1, 9)])}
            rows.append(row | {"ms": int(time.timestamp() * 1000), "t": f"{time:%Y-%m-%d %H:%M:%S}"})
        return rows

    def changes(self, rows: list[dict[str, object]], key: str) -> list[dict[str, object]]:
        """Each row replaces or deletes the one before it that has the same key."""
        latest: dict[object, dict[str, object]] = {}
        changes: list[dict[str, object]] = []
        for row in rows:
            before = latest.pop(row[key], None)
            if before and self.chance(0.2):
                changes.append({"before": before, "after": None, "op": "d"})
            else:
                changes.append({"before": before, "after": row, "op": "u" if before else "c"})
                latest[row[key]] = row
        return changes

    def table(self, changes_by: str | None = None) -> str:
        name, delay = f"t{len(self.data)}", self.random.choice([0, 2, 5])
        rows = self.rows(delay)
        lines = self.changes(rows, changes_by) if changes_by else rows
        self.data[f"-{name}"] = "".join(f"{json.dumps(line, ensure_ascii=False)}\n" for line in lines)
        time = "ms BIGINT, ts AS TO_TIMESTAMP_LTZ(ms, 3)" if self.zone else "t TIMESTAMP(3), ts AS t"
        key = f", PRIMARY KEY ({changes_by}) NOT ENFORCED" if changes_by else ""
        self.statements.append(
            f"CREATE TABLE {name} (id INT, k STRING, g INT, v INT, {time},\n"
            f"  WATERMARK FOR ts AS ts - {seconds(delay)}{key}) WITH ('connector' = 'filesystem',\n"
            f"  'path' = '{DATA_PATH}-{name}', 'format' = '{'debezium-json' if changes_by else 'json'}');"
        )
        return name

    def key(self) -> Columns:
        return self.random.choice([[], [("k", "STRING")], [("k", "STRING")], [("g", "INT"), ("k", "STRING")]])

    def calls(self, in_order: bool = True) -> Columns:
        ordered = IN_ORDER if in_order and self.settings.parallelism == 1 and self.chance(0.3) else []
        return self.random.sample(CALLS + ordered, self.random.randint(1, 3))

    def window(self, key: Columns | None = None) -> str:
        """A table function with `{}` for its table. It can be a SESSION if it is given a key."""
        step, steps = self.random.choice([4, 5, 10]), self.random.randint(2, 3)
        offset = f", {seconds(self.random.choice([-3, 2, 7]))}" if self.chance(0.15) else ""
        partition = f" PARTITION BY ({', '.join(name for name, _ in key)})" if key else ""
        forms = [f"TUMBLE(TABLE {{}}, DESCRIPTOR(ts), {seconds(step * steps)}{offset})"] * 2 + [
            f"{name}(TABLE {{}}, DESCRIPTOR(ts), {seconds(step)}, {seconds(step * steps)}{offset})"
            for name in ["HOP", "CUMULATE"]
        ]
        forms += [f"SESSION(TABLE {{}}{partition}, DESCRIPTOR(ts), {seconds(step)})"] * (key is not None)
        return f"TABLE({self.random.choice(forms)})"

    def where(self) -> str:
        return self.random.choice([""] * 5 + [" WHERE v > 2", " WHERE g <> 2"])

    def window_aggregate(self) -> Query:
        key, updating = self.key(), self.settings.parallelism == 1 and self.chance(0.15)
        window = self.window(key).format(self.table("g" if updating else None))
        by = ", ".join(name for name, _ in key + BOUNDS)
        calls = self.calls(in_order=not updating and "SESSION" not in window)
        return key + BOUNDS + calls, f"FROM {window}{self.where()} GROUP BY {by}"

    def cascade(self) -> Query:
        inner = f"SELECT k, window_time AS ts, COUNT(*) AS v FROM {self.window().format(self.table())}"
        self.statements.append(f"CREATE VIEW small AS {inner} GROUP BY k, window_start, window_end, window_time;")
        rest = f"FROM TABLE(TUMBLE(TABLE small, DESCRIPTOR(ts), {seconds(30)})) GROUP BY window_start, window_end"
        return [*BOUNDS, ("SUM(v)", "BIGINT")], rest

    def window_columns(self) -> Query:
        key = self.key() if self.settings.parallelism == 1 else None
        rest = f"FROM {self.window(key).format(self.table())}{self.where()}"
        if key is not None and self.chance(0.6):
            return [("id", "INT"), *BOUNDS], rest
        return [BOUNDS[1], *self.calls(in_order=False)], f"{rest} GROUP BY window_end"

    def group_window(self) -> Query:
        key, step = self.key(), self.random.choice([4, 5, 10])
        name = self.random.choice(["TUMBLE", "TUMBLE", "HOP", "SESSION"])
        sizes = [step, self.random.choice([2 * step, 3 * step, 12])] if name == "HOP" else [step]
        arguments = f"(ts, {', '.join(map(seconds, sizes))})"
        alone = self.settings.parallelism == 1
        for when in ["early", "late"]:
            if alone and name != "SESSION" and self.chance(0.25):
                self.set(f"exec.emit.{when}-fire.enabled", "true")
                self.set(f"exec.emit.{when}-fire.delay", "0 s")
                if when == "late":
                    self.set("exec.emit.allow-lateness", f"{self.random.choice([3, 10])} s")
        bounds = [(f"{name}_{bound}{arguments}", "TIMESTAMP(3)") for bound in ["START", "END"]]
        by, updating = ", ".join([*(name for name, _ in key), name + arguments]), alone and self.chance(0.15)
        calls = self.calls(in_order=not updating and name == "TUMBLE")
        return key + bounds + calls, f"FROM {self.table('g' if updating else None)}{self.where()} GROUP BY {by}"

    def window_rank(self) -> Query:
        key, rows = self.key(), self.window().format(self.table())
        orders = ["v DESC", "v, id DESC", "ts", "ts DESC"] if self.settings.parallelism == 1 else ["v DESC, id"]
        columns, order = [("id", "INT"), *BOUNDS], self.random.choice(orders)
        if self.chance(0.3):
            rows = f"(SELECT k, g, window_start, window_end, SUM(v) AS v FROM {rows} GROUP BY k, g, {self.bounds()})"
            columns, order = [("k", "STRING"), ("v", "INT"), *BOUNDS], "v DESC, g, k"
        by = ", ".join(name for name, _ in key + BOUNDS)
        ranks = self.random.choice(["= 1", "<= 1"] + ["<= 2", "= 2", "BETWEEN 2 AND 3"] * (not order.startswith("ts")))
        numbered = f"SELECT *, ROW_NUMBER() OVER (PARTITION BY {by} ORDER BY {order}) AS rn FROM {rows}"
        return columns + [("rn", "BIGINT")] * self.chance(0.5), f"FROM ({numbered}) WHERE rn {ranks}"

    @staticmethod
    def bounds() -> str:
        return ", ".join(name for name, _ in BOUNDS)

    def condition(self) -> str:
        return self.random.choice(["l.k = r.k", "l.g = r.g", "l.g = r.g AND l.v > r.v", "l.k = r.k AND l.g = r.g"])

    def window_join(self) -> Query:
        window = self.window()
        left, right = (f"(SELECT * FROM {window.format(self.table())})" for _ in range(2))
        on = f"l.window_start = r.window_start AND l.window_end = r.window_end AND {self.condition()}"
        kind = self.random.choice(["", "", "LEFT", "RIGHT", "FULL", "EXISTS", "NOT EXISTS"])
        if "EXISTS" in kind:
            return [("l.id", "INT")], f"FROM {left} l WHERE {kind} (SELECT * FROM {right} r WHERE {on})"
        return [("l.id", "INT"), ("r.id", "INT"), ("l.window_end", "TIMESTAMP(3)")], (
            f"FROM {left} l {kind} JOIN {right} r ON {on}"
        )

    def over(self) -> Query:
        key, length = self.key(), self.random.choice([1, 2, 5, 12])
        frames = [f"ROWS BETWEEN {length} PRECEDING", f"RANGE BETWEEN {seconds(length)} PRECEDING"]
        frames += ["ROWS BETWEEN UNBOUNDED PRECEDING", "RANGE BETWEEN UNBOUNDED PRECEDING"]
        frame, calls = f" {self.random.choice(frames)} AND CURRENT ROW", self.calls()
        if self.chance(0.35):
            lags = [("LAG(v)", "INT"), ("LAG(id, 2)", "INT"), ("LAG(v, 1, -1)", "INT"), ("ROW_NUMBER()", "BIGINT")]
            frame, calls = "", [self.random.choice(lags), *calls[: self.random.randint(0, 1)]]
        partition = f"PARTITION BY {', '.join(name for name, _ in key)} " if key else ""
        columns = [("id", "INT")] + [(f"{call} OVER w", type) for call, type in calls]
        return columns, f"FROM {self.table()}{self.where()} WINDOW w AS ({partition}ORDER BY ts{frame})"

    def interval_join(self) -> Query:
        before, after = self.random.choice([0, 0, 3, 10]), self.random.choice([0, 4, 4, 15])
        bounds = self.random.choice(
            [
                f"r.ts BETWEEN l.ts - {seconds(before)} AND l.ts + {seconds(after)}",
                f"l.ts > r.ts - {seconds(after + 1)} AND l.ts < r.ts + {seconds(before)}",
                f"l.ts + {seconds(2)} <= r.ts AND r.ts - {seconds(after + 5)} < l.ts",
            ]
        )
        kind = self.random.choice(["", "", "LEFT", "RIGHT", "FULL"])
        self.races_at_end = bool(kind)
        rest = f"FROM {self.table()} l {kind} JOIN {self.table()} r ON {self.condition()} AND {bounds}"
        return [("l.id", "INT"), ("r.id", "INT")], rest

    def temporal_join(self) -> Query:
        left, updating = self.table(), self.settings.parallelism == 1 and self.chance(0.5)
        right = self.table("g" if updating else None)
        if not updating:
            numbered = f"SELECT *, ROW_NUMBER() OVER (PARTITION BY g ORDER BY ts DESC) AS rn FROM {right}"
            self.statements.append(f"CREATE VIEW versions AS SELECT id, g, v, ts FROM ({numbered}) WHERE rn = 1;")
        kind, more = self.random.choice(["", "LEFT"]), self.random.choice(["", "", " AND l.v > r.v"])
        join = f"{kind} JOIN {right if updating else 'versions'} FOR SYSTEM_TIME AS OF l.ts r ON l.g = r.g{more}"
        return [("l.id", "INT"), ("r.id", "INT")], f"FROM {left} l {join}"

    def sort(self) -> Query:
        order = self.random.choice(["ts", "ts, v DESC, id"])
        return [("id", "INT"), ("ts", f"TIMESTAMP{'_LTZ' * bool(self.zone)}(3)")], (
            f"FROM {self.table()}{self.where()} ORDER BY {order}"
        )


def generate(seed: int, number: int) -> Script:
    random = Random(f"time/{seed}/{number}")
    settings = Settings(
        parallelism=random.choice([1, 1, 1, 1, 1, 1, 3]),
        mini_batch=random.choice([3, 100]) if random.random() < 0.06 else None,
        rocksdb=random.random() < 0.2,
    )
    builder = TimeBuilder(random, settings, random.choice(ZONES) if random.random() < 0.2 else None)
    if builder.zone:
        builder.set("local-time-zone", builder.zone)
    if random.random() < 0.4:
        builder.set("optimizer.agg-phase-strategy", "ONE_PHASE")
    forms = [builder.window_aggregate] * 5 + [builder.group_window, builder.over, builder.interval_join] * 3
    forms += [builder.window_rank, builder.window_join, builder.temporal_join] * 2
    columns, rest = random.choice([*forms, builder.cascade, builder.window_columns, builder.sort])()

    query = f"SELECT {', '.join(f'{sql} AS c{place}' for place, (sql, _) in enumerate(columns))}\n{rest}"
    if "ORDER BY ts" not in rest and random.random() < 0.12:
        query, columns = f"SELECT c0, COUNT(*) FROM ({query}) GROUP BY c0", [columns[0], ("", "BIGINT")]
    types = ", ".join(f"c{place} {type}" for place, (_, type) in enumerate(columns))
    names = [ending.removeprefix("-") for ending in builder.data]
    turns = [f"-- interleave: {' '.join(names)}"] if settings.parallelism == 1 and len(names) > 1 else []
    sink = [f"CREATE TABLE sink ({types}) WITH ('connector' = 'print');", f"INSERT INTO sink\n{query};"]
    statements = [*turns, *set_statements(settings), *builder.statements, *sink]
    mode = "exact" if settings.parallelism == 1 and not builder.races_at_end else "final"
    return Script(f"time-{seed}-{number}", mode, "\n".join(statements) + "\n", builder.data)
