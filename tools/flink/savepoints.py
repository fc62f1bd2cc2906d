"""Starts each cure from a savepoint of the uncured job, and holds what happens against the cure's costs.

What Flink does is kept in tests/flink/advice.tsv, with the parallelisms that it gives the SQL's operators.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import fixtures
import flink
from advised import JavaJob, Outcome, Workload, empty_folder, run_java

KEYS = Workload.shuffled("shops", {"shop": "STRING"}, {("hot",): 400} | {(f"s{n}",): 20 for n in range(20)}, users=100)
COLUMNS = "shop STRING, record_id BIGINT, amount BIGINT, user_id BIGINT"
TABLES = [
    f"CREATE TABLE events ({COLUMNS}) WITH ('connector' = 'datagen', 'rows-per-second' = '100')",
    "CREATE TABLE results (shop STRING, number BIGINT) WITH ('connector' = 'blackhole')",
]
REFUSALS = ("Cannot map checkpoint/savepoint state", "Max parallelism mismatch")
PARALLELISM = 4


class Study(NamedTuple):
    api: str
    work: str
    source_parallelism: int
    try_parallelism: int
    cures: str

    def outcomes(self, skewlab: Path, folder: Path) -> list[Outcome]:
        """The uncured job, and then the chosen cures."""
        flags = [f"--api={self.api}", f"--work={self.work}", f"--parallelism={PARALLELISM}", "--try-max-parallelism=20"]
        flags += [f"--source-parallelism={self.source_parallelism}", f"--try-parallelism={self.try_parallelism}"]
        by_name = {outcome.cure: outcome for outcome in KEYS.advise(skewlab, folder, flags)}
        return [by_name[cure] for cure in ["none", *self.cures.split()]]


SQL = [
    Study("sql", "count", 4, 5, "parallelism max-parallelism mini-batch local-global salt salt-hot-keys"),
    Study("sql", "count", 8, 5, "parallelism local-global"),
    Study("sql", "count", 3, 3, "parallelism"),
    Study("sql", "count-distinct", 2, 5, "split-distinct"),
]
JAVA = [
    Study("datastream", "count", 3, 5, "parallelism max-parallelism local-global salt salt-hot-keys"),
    Study("datastream", "average", 3, 5, "salt"),
    Study("datastream", "count-distinct", 3, 5, "local-global salt salt-hot-keys"),
    Study("datastream", "pattern", 3, 5, "parallelism"),
]


class Answer(NamedTuple):
    study: Study
    outcome: Outcome
    # "always", "with-uids" or "never"; anything else is a fault.
    restores: str
    # For SQL, the parallelism of the source and then of each aggregate.
    parallelisms: str = ""


def restores(error: str) -> str:
    return "always" if not error else "never" if any(refusal in error for refusal in REFUSALS) else error


def sql_answers(skewlab: Path, folder: Path) -> Iterator[Answer]:
    def script(outcome: Outcome) -> dict[str, object]:
        settings, query = outcome.code.split("\n\n", 1)
        pairs = re.findall(r"SET '(.*)' = '(.*)';", settings)
        return {"settings": dict(pairs), "tables": TABLES, "insert": f"INSERT INTO results\n{query}"}

    studies = [(study, study.outcomes(skewlab, folder)) for study in SQL]
    upgrades = [{"before": script(uncured), "after": list(map(script, cures))} for _, (uncured, *cures) in studies]
    (folder / "upgrades.json").write_text(json.dumps(upgrades))
    lines = flink.output_of("RestoreSql", folder / "upgrades.json", folder / "savepoints").splitlines()
    cases = [(study, outcome) for study, outcomes in studies for outcome in outcomes[1:]]
    for (study, outcome), answer in zip(cases, map(json.loads, lines), strict=True):
        nodes = [node for node in answer["nodes"] if re.search("Source|Aggregate", node["type"])]
        yield Answer(study, outcome, restores(answer["error"]), " ".join(str(node["parallelism"]) for node in nodes))


def java_answers(skewlab: Path, folder: Path) -> Iterator[Answer]:
    """Each cure is started twice: with uids throughout, and with none in either job."""
    cases, jobs = [], []
    for study in JAVA:
        uncured, *cures = study.outcomes(skewlab, folder)
        readers, by_key = study.source_parallelism, study.work == "pattern"
        for outcome in cures:
            cases.append((study, outcome))
            jobs.append(JavaJob(outcome.code, KEYS, readers, by_key, "upgrade", before=uncured.code))
            old, new = (re.sub(r'\.uid\("[^"]*"\)', "", it.code) for it in (uncured, outcome))
            jobs.append(JavaJob(new, KEYS, readers, by_key, "upgrade-without-uids", before=old))
    results = list(run_java(folder, jobs))
    for (study, outcome), named, unnamed in zip(cases, results[::2], results[1::2], strict=True):
        answer = restores(named.error)
        if answer == "always" and named.numbers() != KEYS.expected_numbers(study.work):
            answer = "with wrong results"
        elif answer == "always" and unnamed.error:
            answer = restores(unnamed.error).replace("never", "with-uids")
        yield Answer(study, outcome, answer)


def check(skewlab: Path) -> bool:
    folder = empty_folder("advice-savepoints")
    lines = ["api\twork\tparallelism\tsource_parallelism\ttry_parallelism\tcure\trestores\tparallelisms"]
    right = 0
    for study, outcome, answer, parallelisms in [*java_answers(skewlab, folder), *sql_answers(skewlab, folder)]:
        costs = outcome.costs
        said = "never" if "no-restore" in costs else "with-uids" if "needs-uids" in costs else "always"
        cells = [study.api, study.work, PARALLELISM, study.source_parallelism, study.try_parallelism, outcome.cure]
        name = " ".join(map(str, cells))
        print(f"ok     {name} restores {said}" if said == answer else f"FAILED {name} restores {answer}, not {said}")
        lines.append("\t".join(map(str, [*cells, answer, parallelisms or "-"])))
        right += said == answer
    (fixtures.FOLDER / "advice.tsv").write_text("\n".join(lines) + "\n")
    print(f"{right} of {len(lines) - 1} cures do to a savepoint on Flink {flink.VERSION} what the advisor says")
    return right == len(lines) - 1
