"""Runs real Apache Flink, in one process on loopback, through the small programs in java/."""

import hashlib
import os
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path

VERSION = "2.3.0"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "skewlab" / "flink" / VERSION
JAVA_OPTIONS = [
    "-Dfile.encoding=UTF-8",
    "-Duser.timezone=UTC",
    "-Dlog4j2.level=OFF",
    "--add-opens=java.base/java.util=ALL-UNNAMED",
    "--add-opens=java.base/java.lang=ALL-UNNAMED",
]
# A tiny job's generated code runs once, so the optimising compiler never pays its way.
QUICK_START = ["-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=256m", "-XX:+UseSerialGC"]
# Every job leaves classes behind, so a long run starts a new process now and then.
SCRIPTS_PER_PROCESS = 100


def jars() -> Path:
    """Flink's jars, taken from the wheel that the Flink project publishes."""
    folder = CACHE / "lib"
    if not folder.is_dir():
        print(f"Fetching Flink {VERSION} (330 MB)", file=sys.stderr)
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as download:
            pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--dest", download]
            subprocess.run([*pip, f"apache-flink-libraries=={VERSION}"], check=True, stdout=sys.stderr)
            with zipfile.ZipFile(next(Path(download).glob("*.whl"))) as wheel:
                wheel.extractall(download, [name for name in wheel.namelist() if name.startswith("pyflink/lib/")])
            Path(download, "pyflink", "lib").rename(folder)
    return folder


def classes() -> Path:
    """The compiled programs, in a folder named after their source so that an edit compiles them again."""
    sources = sorted(Path(__file__).with_name("java").glob("*.java"))
    folder = CACHE / f"classes-{hashlib.sha256(b''.join(map(Path.read_bytes, sources))).hexdigest()[:12]}"
    services = folder / "META-INF" / "services" / "org.apache.flink.table.factories.Factory"
    if not services.exists():
        javac = ["javac", "-nowarn", "-proc:none", "-encoding", "UTF-8", "-cp", f"{jars()}/*", "-d", str(folder)]
        subprocess.run([*javac, *map(str, sources)], check=True)
        services.parent.mkdir(parents=True, exist_ok=True)
        services.write_text("UpsertPrint\nInTurns\n")
    return folder


def command(program: str, *arguments: object, optimise: bool = False) -> list[str]:
    options = JAVA_OPTIONS if optimise else JAVA_OPTIONS + QUICK_START
    return ["java", *options, "-cp", f"{classes()}{os.pathsep}{jars()}/*", program, *map(str, arguments)]


def output_of(program: str, *arguments: object) -> str:
    return subprocess.run(command(program, *arguments), check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def record(folder: Path, scripts: Sequence[Path]) -> None:
    """Runs scripts in `folder`, and leaves there each one's rows (.out) and plan (.plan), or its refusal (.err)."""
    for start in range(0, len(scripts), SCRIPTS_PER_PROCESS):
        batch = scripts[start : start + SCRIPTS_PER_PROCESS]
        print(f"Flink is running scripts {start + 1} to {start + len(batch)} of {len(scripts)}", file=sys.stderr)
        subprocess.run(command("RunSql", "--record", ".", *batch), cwd=folder, check=True, stdout=sys.stderr)
