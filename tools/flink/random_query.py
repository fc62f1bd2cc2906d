"""Random queries, built one SELECT on top of another.

Along with its SQL, each step works out how much of its changelog's order is the same on every run of Flink. That
decides how strictly the output is compared, and whether the next step may use a function such as LAST_VALUE.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from random import Random

from random_expression import aggregate_call, column_or_scalar, condition, scalar
from random_table import Term


@dataclass(frozen=True)
class Settings:
    parallelism: int = 1
    batch: bool = False
    mini_batch: int | None = None
    one_phase: bool = False
    split_buckets: int | None = None
    incremental: bool = True
    ttl: bool = False
    rocksdb: bool = False


@dataclass(frozen=True)
class Relation:
    sql: str
    """A SELECT, or for a source what follows FROM."""
    columns: Sequence[Term]
    key: Sequence[Term] = ()
    """Columns that are unique together, if any are known."""
    updating: bool = False
    mode: str = "exact"
    """The strictest way to compare the changelog: exact, per-subtask or final."""


@dataclass
class QueryBuilder:
    random: Random
    settings: Settings
    views: list[str] = field(default_factory=list)
    common_tables: list[str] = field(default_factory=list)
    numbers: "count[int]" = field(default_factory=lambda: count(1))

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def from_clause(self, input: Relation, filter_share: float = 0.2) -> str:
        where = f" WHERE {condition(self.random, input.columns)}" if self.chance(filter_share) else ""
        return f"FROM {self.reference(input.sql)}{where}"

    def reference(self, sql: str) -> str:
        """Turns a query into something to select from: a view, a common table expression or a subquery."""
        if not sql.startswith("SELECT"):
            return sql
        name = f"q{next(self.numbers)}"
        if self.chance(0.2) and not self.common_tables:
            self.views.append(f"CREATE VIEW {name} AS {sql};")
        elif self.chance(0.2):
            self.common_tables.append(f"{name} AS ({sql})")
        else:
            return f"(\n{sql})"
        return name

    def select_list(self, terms: Sequence[Term]) -> tuple[str, list[Term]]:
        """The text of a select list, and its columns. Whatever is not a plain column gets a new name."""
        columns = [term if term.sql.isidentifier() else replace(term, sql=f"x{next(self.numbers)}") for term in terms]
        items = (t.sql if t == column else f"{t.sql} AS {column.sql}" for t, column in zip(terms, columns, strict=True))
        return ", ".join(items), columns

    def project(self, input: Relation) -> Relation:
        """Filters rows, drops columns and computes new ones."""
        kept = [column for column in input.columns if self.chance(0.85 if column in input.key else 0.6)]
        computed = [scalar(self.random, input.columns) for _ in range(self.random.randint(0 if kept else 1, 2))]
        items, columns = self.select_list([*kept, *computed])
        key = input.key if set(input.key) <= set(kept) else ()
        return Relation(f"SELECT {items} {self.from_clause(input, 0.5)}", columns, key, input.updating, input.mode)

    def group_keys(self, input: Relation) -> list[Term]:
        likely = [column for column in input.columns if column.sql not in ("id", "ts")] or input.columns
        keys = [column_or_scalar(self.random, likely) for _ in range(self.random.choice([1, 1, 1, 2]))]
        if input.key and self.chance(0.15):
            keys = [*input.key, *keys[1:]]
        if self.chance(0.07):
            keys = [*keys[self.chance(0.3) :], Term("'all'", "STRING")]
        return list(dict.fromkeys(keys))

    def mode_after_exchange(self, input: Relation, keyed: bool) -> str:
        """One sender's rows arrive in order. Several senders race, and so do the watermarks that end mini-batches."""
        settings = self.settings
        if settings.parallelism == 1:
            return input.mode
        if input.mode != "exact" or settings.mini_batch or settings.split_buckets:
            return "final"
        return "per-subtask" if keyed else "exact"

    def aggregate(self, input: Relation) -> Relation:
        keys = [] if self.chance(0.15) else self.group_keys(input)
        split = self.settings.split_buckets is not None
        ordered = input.mode == "exact" and (self.settings.parallelism == 1 or not split)
        calls = [
            aggregate_call(self.random, input.columns, ordered, 0.6 if split else 0.25)
            for _ in range(self.random.choice([1, 1, 2, 2, 3, 4]))
        ]
        items, columns = self.select_list([*keys, *calls])
        sql = f"SELECT {items} {self.from_clause(input)}"
        if keys:
            sql += f" GROUP BY {', '.join(key.sql for key in keys)}"
        if self.chance(0.2):
            plain_keys = [key for key in keys if key.sql.isidentifier()]
            sql += f" HAVING {condition(self.random, [*plain_keys, *calls, Term('COUNT(*)', 'BIGINT')])}"
        return Relation(sql, columns, columns[: len(keys)], True, self.mode_after_exchange(input, bool(keys)))

    def distinct(self, input: Relation) -> Relation:
        items, columns = self.select_list(self.group_keys(input))
        mode = self.mode_after_exchange(input, True)
        return Relation(f"SELECT DISTINCT {items} {self.from_clause(input)}", columns, columns, True, mode)

    def deduplicate(self, source: Relation, time: str | None) -> Relation:
        """Keeps one row per key, by `time` (`pt` or the watermarked `ts`), or else by a plain column."""
        keys = self.random.sample(source.columns[1:-1], self.random.choice([1, 1, 1, 2]))
        others = [column for column in source.columns if column not in keys]
        # Arrival settles a tie, so where the order of arrival is unknown the unique column decides.
        order = time or (self.random.choice(others).sql if source.mode == "exact" else "id")
        direction = self.random.choice([" DESC", " DESC", " ASC", ""])
        if time is None and self.chance(0.3):
            direction += self.random.choice([", id DESC", ", id", " NULLS LAST", " NULLS FIRST"])
        if source.mode != "exact" and not self.settings.batch:
            direction = " DESC"  # In any other order Flink sends no -U, so even its final table follows the race.
        window = f"PARTITION BY {', '.join(key.sql for key in keys)} ORDER BY {order}{direction}"
        numbered = f"SELECT *, ROW_NUMBER() OVER ({window}) AS rn {self.from_clause(source)}"
        columns = [*keys, *(column for column in others if self.chance(0.6))]
        first = self.random.choice(["rn = 1", "rn = 1", "rn <= 1", "rn < 2"])
        sql = f"SELECT {', '.join(column.sql for column in columns)} FROM {self.reference(numbered)} WHERE {first}"
        keeps_first = time is not None and direction != " DESC"
        mode = self.mode_after_exchange(source, True)
        # Keep-first by event time emits when a watermark comes, and several senders' watermarks race.
        mode = "final" if keeps_first and time == "ts" and self.settings.parallelism > 1 else mode
        return Relation(sql, columns, keys, not keeps_first, mode)
