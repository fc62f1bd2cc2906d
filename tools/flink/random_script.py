"""A whole random script: settings, a source with its data, a query and a sink."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from random import Random

from random_query import QueryBuilder, Relation, Settings
from random_table import Table

DATA_PATH = "<data>"


@dataclass(frozen=True)
class Script:
    label: str
    mode: str
    sql: str
    data: Mapping[str, str]
    """Each file's text, by what follows DATA_PATH in its path."""

    def write(self, folder: Path) -> Path:
        """The file's name holds a hash of the question, so a recorded answer is reused only for the same one."""
        question = self.sql + "".join(self.data.values())
        name = f"{self.label}-{hashlib.sha256(question.encode()).hexdigest()[:8]}"
        (folder / "data").mkdir(parents=True, exist_ok=True)
        for ending, text in self.data.items():
            (folder / "data" / f"{name}{ending}").write_text(text, "utf-8")
        path = folder / f"{name}.sql"
        path.write_text(f"-- compare: {self.mode}\n{self.sql.replace(DATA_PATH, f'data/{name}')}", "utf-8")
        return path


def random_settings(random: Random) -> Settings:
    if random.random() < 0.08:
        return Settings(batch=True)
    mini_batch = random.choice([2, 3, 5, 100]) if random.random() < 0.35 else None
    return Settings(
        parallelism=random.choice([1, 1, 1, 1, 1, 1, 2, 3, 4]),
        mini_batch=mini_batch,
        one_phase=random.random() < 0.4,
        split_buckets=random.choice([2, 4, 1024]) if random.random() < (0.35 if mini_batch else 0.05) else None,
        incremental=random.random() < 0.7,
        ttl=random.random() < 0.12,
        rocksdb=random.random() < 0.3,
    )


def set_statements(settings: Settings) -> list[str]:
    """Latency and TTL are a day, so that the wall clock plays no part."""
    options: dict[str, object] = {"parallelism.default": settings.parallelism}
    if settings.batch:
        options["execution.runtime-mode"] = "batch"
    if settings.mini_batch:
        options["table.exec.mini-batch.enabled"] = "true"
        options["table.exec.mini-batch.allow-latency"] = "1 d"
        options["table.exec.mini-batch.size"] = settings.mini_batch
        if settings.one_phase:
            options["table.optimizer.agg-phase-strategy"] = "ONE_PHASE"
    if settings.split_buckets:
        options["table.optimizer.distinct-agg.split.enabled"] = "true"
        options["table.optimizer.distinct-agg.split.bucket-num"] = settings.split_buckets
        if not settings.incremental:
            options["table.optimizer.incremental-agg-enabled"] = "false"
    if settings.ttl:
        options["table.exec.state.ttl"] = "1 d"
    if settings.rocksdb:
        options["state.backend.type"] = "rocksdb"
    return [f"SET '{name}' = '{value}';" for name, value in options.items()]


def create_source(table: Table, format: str, time: str | None, primary_key: bool, delay: int) -> str:
    items = [f"{column.sql} {column.type}" for column in table.columns]
    if time == "pt":
        items.append("pt AS PROCTIME()")
    if time == "ts":
        items.append(f"WATERMARK FOR ts AS ts - INTERVAL '{delay}' SECOND")
    if primary_key:
        items.append("PRIMARY KEY (id) NOT ENFORCED")
    nulls = ", 'csv.null-literal' = 'NA'" if format == "csv" else ""
    options = f"'connector' = 'filesystem', 'path' = '{DATA_PATH}', 'format' = '{format}'{nulls}"
    return f"CREATE TABLE t ({', '.join(items)})\nWITH ({options});"


def create_sink(random: Random, query: Relation, nulls: bool) -> tuple[str, str]:
    """The sink's statement, and how to compare what it prints."""
    items = [f"{column.sql} {column.type}" for column in query.columns]
    options, mode = "'connector' = 'print'", query.mode
    # A NULL in a primary key fails the job, which is worth seeing only now and then.
    if query.key and random.random() < (0.04 if nulls else 0.75):
        items.append(f"PRIMARY KEY ({', '.join(column.sql for column in query.key)}) NOT ENFORCED")
        # Without -U a changelog no longer adds up row by row, which is how `final` reads it.
        if mode != "final" and random.random() < 0.85:
            options = "'connector' = 'upsert-print'"
    elif query.updating and random.random() < 0.03:
        options, mode = "'connector' = 'filesystem', 'path' = 'written', 'format' = 'csv'", "refused"
    return f"CREATE TABLE sink ({', '.join(items)}) WITH ({options});", mode


def generate(seed: int, number: int) -> Script:
    random = Random(f"{seed}/{number}")
    settings = random_settings(random)
    builder = QueryBuilder(random, settings)
    deduplicates = random.random() < 0.28
    updating = not deduplicates and not settings.batch and random.random() < 0.45
    format = "debezium-json" if updating else random.choice(["csv", "csv", "csv", "json", "json", "values"])
    table = Table(random, plain=format == "values" and random.random() < 0.6)
    time = random.choice(["pt", "ts", None]) if deduplicates and format != "values" and not settings.batch else None
    primary_key = format != "values" and random.random() < (0.5 if updating else 0.1)

    source = table.as_values() if format == "values" else "t"
    key = table.columns[:1] if primary_key else []
    # Flink reads VALUES with casts in it as a union of one-row sources, which race. A batch may sort its rows.
    unordered = settings.batch or (format == "values" and not table.plain)
    query = Relation(source, table.columns, key, updating, "final" if unordered else "exact")
    if deduplicates:
        query = builder.deduplicate(query, time)
    steps = [builder.aggregate] * 6 + [builder.project] * 2 + [builder.distinct]
    chosen = random.choices(steps, k=random.choice([0, 1, 1, 2] if deduplicates else [1, 1, 2, 2, 2, 3]))
    if settings.parallelism > 1 and not deduplicates:
        chosen[0] = builder.aggregate  # Until an exchange, chance decides which subtask has the rows.
    for step in chosen:
        query = step(query)

    sink, mode = create_sink(random, query, table.null_share > 0)
    common_tables = f"WITH {', '.join(builder.common_tables)}\n" if builder.common_tables else ""
    statements = set_statements(settings)
    if format != "values":
        # With several senders it is a race which rows are late, so there the delay is long enough for none to be.
        delay = random.choice([0, 3, 30]) if settings.parallelism == 1 else 30
        statements.append(create_source(table, format, time, primary_key, delay))
    statements += [*builder.views, sink, f"INSERT INTO sink\n{common_tables}{query.sql};"]
    data = {"csv": table.as_csv, "json": table.as_json, "debezium-json": table.as_debezium}.get(format, lambda: "")()
    return Script(f"{seed}-{number}", mode, "\n".join(statements) + "\n", {"": data})
