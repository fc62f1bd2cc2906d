"""Asks `skewlab advise` about a list of events, and runs the DataStream code that it hands out."""

import csv
import itertools
import json
import random
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import flink

Key = tuple[str, ...]


class Event(NamedTuple):
    key: Key
    amount: int
    user: int


class Outcome(NamedTuple):
    """The advisor's word on one cure."""

    cure: str
    finish_us: int
    language: str
    code: str
    costs: list[str]


class Result(NamedTuple):
    """What Flink made of it. Each row ends with a comma and a number."""

    rows: list[str]
    seconds: float = 0
    error: str = ""

    def numbers(self) -> list[float]:
        return sorted(float(row.rsplit(",", 1)[1]) for row in self.rows)


@dataclass(frozen=True)
class Workload:
    name: str
    # The key's names and SQL types.
    columns: dict[str, str]
    events: list[Event]

    @staticmethod
    def shuffled(name: str, columns: dict[str, str], counts: dict[Key, int], users: int) -> "Workload":
        draw = random.Random(1)
        keys = [key for key, count in counts.items() for _ in range(count)]
        draw.shuffle(keys)
        return Workload(name, columns, [Event(key, draw.randint(1, 1000), draw.randint(1, users)) for key in keys])

    def groups(self) -> list[list[Event]]:
        groups: dict[Key, list[Event]] = defaultdict(list)
        for event in self.events:
            groups[event.key].append(event)
        return list(groups.values())

    def expected_numbers(self, work: str) -> list[float]:
        """The last column of the right result, worked out here so that the uncured job is checked too."""
        numbers: list[float] = []
        for events in self.groups():
            amounts = [event.amount for event in events]
            numbers += {
                "count": [len(events)],
                "average": [sum(amounts) // len(events)],
                "count-distinct": [len({event.user for event in events})],
                "pattern": [second for first, second in itertools.pairwise(amounts) if first < 100 and second > 500],
                "stateless": amounts,
            }[work]
        return sorted(numbers)

    def advise(self, skewlab: Path, folder: Path, flags: Sequence[str]) -> list[Outcome]:
        """The uncured job, and then each cure."""
        path = folder / f"{self.name}.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([tuple(self.columns), *(event.key for event in self.events)])
        columns = [f"--column={name}:{kind}" for name, kind in self.columns.items()]
        command = [str(skewlab), "advise", str(path), "--json", *columns, *flags]
        advice = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        outcomes = []
        for outcome in [advice["uncured"], *advice["cures"]]:
            if outcome["verdict"]["result"] != "correct":
                raise subprocess.SubprocessError(f"skewlab finds {outcome['cure']} wrong: {outcome['verdict']}")
            [code] = outcome["code"]
            language, text = code["language"], code["text"]
            outcomes.append(Outcome(outcome["cure"], outcome["finish_us"], language, text, outcome["costs"]))
        return outcomes


@dataclass(frozen=True)
class JavaJob:
    code: str
    workload: Workload
    readers: int
    # One source subtask reads all of a key's events, so that they stay in order.
    by_key: bool = False
    # See RunAdvice.Run.
    trouble: str = "none"
    # For an upgrade, the code of the job that runs first.
    before: str = ""

    def inputs(self) -> str:
        numbers = {key: number for number, key in enumerate({event.key: 0 for event in self.workload.events})}
        return json.dumps(
            [
                {"reader": (numbers[event.key] if self.by_key else number) % self.readers, **event._asdict()}
                for number, event in enumerate(self.workload.events)
            ]
        )


def empty_folder(name: str) -> Path:
    folder = flink.CACHE / name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def compile_java(folder: Path, codes: dict[str, str], version: str, helpers: Sequence[Path] = ()) -> None:
    """Compiles each code in the package that names it, for the oldest Java that this Flink runs on."""
    for package, code in codes.items():
        (folder / package).mkdir()
        (folder / package / "Job.java").write_text(f"package {package}; {code}", encoding="utf-8")
    sources = [*helpers, *(folder / package / "Job.java" for package in codes)]
    flink.javac(sources, folder, version, release=8 if version.startswith("1.") else 11)


def compile_runner(folder: Path, version: str) -> None:
    """RunAdvice is written for Flink 2, and three of the names that it uses were others in Flink 1."""
    text = (flink.PROGRAMS / "RunAdvice.java").read_text()
    if version.startswith("1."):
        text = text.replace(".legacy.", ".").replace(".getTaskInfo()", "")
        time = "org.apache.flink.streaming.api.windowing.time.Time"
        text = text.replace(".of(WINDOW)", f".of({time}.milliseconds(WINDOW.toMillis()))")
    (folder / "RunAdvice.java").write_text(text)
    flink.javac([folder / "RunAdvice.java", flink.PROGRAMS / "LocalCluster.java"], folder, version)


def run_java(
    folder: Path, jobs: Sequence[JavaJob], helpers: Sequence[Path] = (), version: str = flink.VERSION
) -> Iterator[Result]:
    """Gives the results as they come."""
    runs = []
    codes: dict[str, str] = {}
    for number, job in enumerate(jobs):
        name, inputs = f"job{number}", folder / f"inputs{number}.json"
        codes |= {name: job.code} | ({f"{name}before": job.before} if job.before else {})
        inputs.write_text(job.inputs())
        runs.append({"name": name, "inputs": str(inputs), "readers": job.readers, "trouble": job.trouble})
    (folder / "runs.json").write_text(json.dumps(runs))
    compile_java(folder, codes, version, helpers)
    compile_runner(folder, version)

    command = flink.command("RunAdvice", folder / "runs.json", version=version, folder=folder)
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        for line in process.stdout or ():
            answer = json.loads(line)
            yield Result(sorted(answer.get("rows", [])), answer.get("seconds", 0), answer.get("error", ""))
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, "RunAdvice")
