"""Runs the SQL and the Java that the advisor hands out, and holds each result against the uncured job's."""

import itertools
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import flink
import savepoints
from advised import JavaJob, Key, Outcome, Result, Workload, compile_java, empty_folder, run_java

PARTS = ["java", "flink-1", "sql", "savepoints"]
FLINK_1 = ["1.18.1", "1.20.3"]
AGGREGATES = ["count", "average", "count-distinct"]
WORKS = [*AGGREGATES, "pattern", "stateless"]
READERS = 3
FLAGS = ["--parallelism=4", "--try-parallelism=5", "--try-max-parallelism=20"]
# RunAdvice gives the nth event the time n * GAP_MS.
GAP_MS, WINDOW_MS = 7, 2000
# A setting that Flink ignored would leave the result right, so the plan has to show that the cure took.
IN_PLAN = {"mini-batch": "MiniBatchAssigner", "local-global": "LocalGroupAggregate", "split-distinct": "PARTIAL"}


def workload(name: str, columns: dict[str, str], hot: list[Key], cold: list[Key]) -> Workload:
    return Workload.shuffled(name, columns, dict.fromkeys(hot, 501) | dict.fromkeys(cold, 23), users=300)


TEXT = workload(
    "text",
    {"shop's `名字` \\u000a": "STRING"},
    hot=[('O\'Neil "北京" \\u0022 😀',), (" a;b -- */",)],
    cold=[(f"店 {number}",) for number in range(30)],
)
# Reserved words, and every name that the code would like for itself or that Flink's planner makes up.
TAKEN = ["select", "events", "event", "user_id", "user_id_2", "userId", "record_id", "salt"]
TAKEN += ["total", "records", "average", "users", "$f1", "EXPR$0"]
COMPOSITE = workload(
    "composite",
    {"class": "STRING", "amount": "BIGINT"} | dict.fromkeys(TAKEN, "INT"),
    hot=[("it's 上海", "-5000000000", *["7"] * len(TAKEN))],
    cold=[(city, *[str(number)] * (1 + len(TAKEN))) for city in ("it's 上海", "Oslo") for number in range(15)],
)
# A column's type, its value in the hot key, and its value in the others.
TYPED_COLUMNS = [
    ("BOOLEAN", "true", "false"),
    ("TINYINT", "-128", "1"),
    ("SMALLINT", "300", "1"),
    ("FLOAT", "0.1", "2.5"),
    ("DOUBLE", "1.0E10", "2.5"),
    ("DECIMAL(10, 2)", "-12.50", "1.00"),
    ("DATE", "2024-02-29", "1969-12-31"),
    ("TIMESTAMP(3)", "2024-02-29 09:00:00", "2024-02-29 09:00:01.123"),
]
TYPED = workload(
    "typed",
    {f"k{number}": column[0] for number, column in enumerate(TYPED_COLUMNS)} | {"n": "INT"},
    hot=[(*(column[1] for column in TYPED_COLUMNS), "-2147483648")],
    cold=[(*(column[2] for column in TYPED_COLUMNS), str(number)) for number in range(20)],
)
UUIDS = workload(
    "uuid",
    {"id": "UUID"},
    hot=[("123e4567-e89b-12d3-a456-426614174000",)],
    cold=[(f"00000000-0000-0000-0000-{number:012}",) for number in range(20)],
)
JAVA_STUDIES = [*itertools.product([TEXT, COMPOSITE], WORKS), (TYPED, "count"), (UUIDS, "count")]
SQL_STUDIES = [*itertools.product([TEXT, COMPOSITE], AGGREGATES), (TYPED, "count")]
# Types of the user's columns, each with how it holds a number from 1 to 1,000. Each integer's sum overflows its type.
AMOUNTS: dict[str, Callable[[int], str]] = {
    "TINYINT": lambda number: str(number % 128),
    "SMALLINT": lambda number: str(30_000 + number),
    "INT": lambda number: str(-2_000_000 * number),
    "INT NOT NULL": lambda number: str(2_000_000 * number),
    "DECIMAL(5, 2)": lambda number: f"{number - 1}.99",
    "DECIMAL(38, 18)": lambda number: f"{number}.{number:018}",
    # Quarters, which add up exactly in any order.
    "DOUBLE": lambda number: f"{number}.25",
}
USERS: dict[str, Callable[[int], str]] = {
    "STRING": lambda number: f"用户 {number}",
    "INT": lambda number: str(-number),
    "DECIMAL(20, 0)": lambda number: str(10**19 + number),
}


class Case(NamedTuple):
    workload: Workload
    work: str
    outcome: Outcome
    # For Java, see RunAdvice.Run.
    trouble: str = "none"
    # For SQL, the type of the column that is averaged or counted.
    value_type: str = "BIGINT"

    def __str__(self) -> str:
        trouble = "" if self.trouble == "none" else f", with a {self.trouble}"
        value_type = "" if self.value_type == "BIGINT" else f" of {self.value_type}"
        return f"{self.outcome.language} {self.workload.name} {self.work}{value_type} {self.outcome.cure}{trouble}"


def java_cases(skewlab: Path, folder: Path) -> Iterator[Case]:
    for keys, work in JAVA_STUDIES:
        for outcome in keys.advise(skewlab, folder, [*FLAGS, f"--source-parallelism={READERS}", f"--work={work}"]):
            yield Case(keys, work, outcome)
            if keys is TEXT and "Bundler" in outcome.code:
                troubles = ["crash", "stall", "window"] if work == "count" else ["crash"]
                yield from (Case(keys, work, outcome, trouble) for trouble in troubles)


def sql_cases(skewlab: Path, folder: Path) -> Iterator[Case]:
    """A file has no parallelism of its own, so a source that has one is left to savepoints.py."""
    for keys, work in SQL_STUDIES:
        outcomes = keys.advise(skewlab, folder, [*FLAGS, "--api=sql", f"--work={work}"])
        yield from (Case(keys, work, outcome) for outcome in outcomes)
        for value_type in {"average": AMOUNTS, "count-distinct": USERS}.get(work, {}) if keys is TEXT else ():
            chosen = [outcome for outcome in outcomes if outcome.cure in ("none", "salt")]
            yield from (Case(keys, work, outcome, value_type=value_type) for outcome in chosen)


def expected_numbers(case: Case) -> list[float] | None:
    """`None` where the uncured job is the only reference, since Flink's rounding decides."""
    if case.trouble == "window":
        windows = Counter((event.key, n * GAP_MS // WINDOW_MS) for n, event in enumerate(case.workload.events))
        return sorted(windows.values())
    if case.work == "average" and case.value_type != "BIGINT":
        return None
    return case.workload.expected_numbers(case.work)


def script(case: Case, folder: Path, name: str) -> str:
    """The advisor's SQL, with a source and a sink put between its settings and its query."""
    columns = case.workload.columns

    def unused(wanted: str) -> str:
        return next(it for it in (wanted, f"{wanted}_2", f"{wanted}_3") if it not in columns)

    amount_type = case.value_type if case.work == "average" else "BIGINT"
    user_type = case.value_type if case.work == "count-distinct" else "BIGINT"
    own = {unused("record_id"): "BIGINT", unused("amount"): amount_type, unused("user_id"): user_type}
    amount, user = AMOUNTS.get(amount_type, str), USERS.get(user_type, str)
    rows = [
        json.dumps(dict(zip(columns | own, (*event.key, number, amount(event.amount), user(event.user)), strict=True)))
        for number, event in enumerate(case.workload.events)
    ]
    (folder / name).mkdir()
    for reader in range(READERS):
        (folder / name / f"{reader}.json").write_text("\n".join(rows[reader::READERS]))

    def declared(columns: dict[str, str]) -> str:
        return ", ".join(f"`{name.replace('`', '``')}` {kind}" for name, kind in columns.items())

    number = {"DOUBLE": "DOUBLE", "DECIMAL": "DECIMAL(38, 18)"}.get(amount_type.split("(")[0], "BIGINT")
    settings, query = case.outcome.code.split("\n\n", 1)
    return f"""{settings}
CREATE TABLE events ({declared(columns | own)})
  WITH ('connector' = 'filesystem', 'path' = '{name}', 'format' = 'json');
CREATE TABLE results ({declared(columns)}, number {number}) WITH ('connector' = 'print');
INSERT INTO results
{query}"""


def sql_result(case: Case, path: Path) -> Result:
    if path.with_suffix(".err").exists():
        return Result([], error=path.with_suffix(".err").read_text(encoding="utf-8"))
    if (wanted := IN_PLAN.get(case.outcome.cure, "")) not in path.with_suffix(".plan").read_text(encoding="utf-8"):
        return Result([], error=f"the plan has no {wanted}")
    table: Counter[str] = Counter()
    for sign, row in re.findall(r"([+-])[IUD]\[(.*)\]", path.with_suffix(".out").read_text(encoding="utf-8")):
        table[row] += 1 if sign == "+" else -1
    return Result(sorted(table.elements()), error="a row is retracted that was never added" if -table else "")


def java_results(folder: Path, cases: list[Case], version: str) -> Iterator[Result]:
    jobs = [JavaJob(c.outcome.code, c.workload, READERS, c.work == "pattern", c.trouble) for c in cases]
    return run_java(folder, jobs, version=version)


def judge(cases: list[Case], results: Iterable[Result], version: str, folder: Path) -> bool:
    uncured: dict[tuple[str, str, str], list[str]] = {}
    right = 0
    for case, result in zip(cases, results, strict=True):
        fault = result.error
        if not fault and expected_numbers(case) not in (None, result.numbers()):
            fault = "its numbers are not the batch answer's"
        study = (case.workload.name, case.work, case.value_type)
        if not fault and case.trouble != "window" and result.rows != uncured.setdefault(study, result.rows):
            fault = "its rows are not the uncured job's"
        print(f"FAILED {case}: {fault}" if fault else f"ok     {case}", flush=True)
        right += not fault
    print(f"{right} of {len(cases)} runs on Flink {version} are right (files: {folder})")
    return right == len(cases)


def check_java(skewlab: Path) -> bool:
    folder = empty_folder("advice-java")
    cases = list(java_cases(skewlab, folder))
    return judge(cases, java_results(folder, cases, flink.VERSION), flink.VERSION, folder)


def check_flink_1(skewlab: Path) -> bool:
    """All the Java has to compile. What is run has each class in it, and a window."""
    cases = list(java_cases(skewlab, empty_folder("advice-flink-1")))
    chosen = [
        case
        for case in cases
        if case.workload is TEXT
        and case.outcome.cure in ("none", "local-global", "salt-hot-keys")
        and case.trouble in ("none", "window")
    ]
    verdicts = []
    for version in FLINK_1:
        codes = {f"code{number}": code for number, code in enumerate({case.outcome.code: 0 for case in cases})}
        folder = empty_folder(f"advice-{version}")
        compile_java(folder, codes, version)
        print(f"All {len(codes)} classes compile on Flink {version}")
        verdicts.append(judge(chosen, java_results(folder, chosen, version), version, folder))
    return all(verdicts)


def check_sql(skewlab: Path) -> bool:
    folder = empty_folder("advice-sql")
    cases = list(sql_cases(skewlab, folder))
    paths = [folder / f"{re.sub(r'[^-A-Za-z0-9]+', '-', str(case))}.sql" for case in cases]
    for case, path in zip(cases, paths, strict=True):
        path.write_text(script(case, folder, path.stem), encoding="utf-8")
    flink.record(folder, paths)
    return judge(cases, map(sql_result, cases, paths), flink.VERSION, folder)


def check(skewlab: Path, part: str | None) -> int:
    checks = dict(zip(PARTS, [check_java, check_flink_1, check_sql, savepoints.check], strict=True))
    verdicts = [run(skewlab) for name, run in checks.items() if part in (None, name)]
    return 0 if all(verdicts) else 1
