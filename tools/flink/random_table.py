"""Random source tables: few rows over few values, so that keys repeat, values tie and retractions find their rows."""

import copy
import csv
import io
import json
from dataclasses import dataclass
from random import Random

Row = dict[str, str | None]

INTEGERS = ("TINYINT", "SMALLINT", "INT", "BIGINT")
PLAIN_TYPES = ("INT", "BOOLEAN", "DATE")
# The floating-point values are multiples of 1/4, so that their sums are the same in any order.
VALUES = {
    "STRING": ["a", "b", "B", "ab", "上海", "Köln", "a long string"],
    "TINYINT": ["0", "1", "-3", "100", "127"],
    "SMALLINT": ["0", "2", "-7", "300", "32000"],
    "INT": ["0", "1", "2", "3", "-5", "40", "2000000000"],
    "BIGINT": ["0", "1", "2", "-9", "77", "5000000000"],
    "FLOAT": ["0.5", "1.0", "-2.25", "100.75"],
    "DOUBLE": ["0.25", "1.0", "-1.5", "3.75", "12345678.5"],
    "DECIMAL(10, 2)": ["0.00", "1.10", "-2.35", "19.99", "700.01"],
    "DECIMAL(22, 7)": ["0.0000001", "1.5000000", "-3.3333333", "123456789012.0000005"],
    "BOOLEAN": ["true", "false"],
    "DATE": ["1969-12-31", "2024-02-29", "2024-03-01", "2025-01-01"],
    "TIMESTAMP(3)": ["2023-12-31 23:59:59.999", "2024-03-01 09:00:00", "2024-03-01 09:00:00.5", "2024-03-02 10:30:07"],
}


@dataclass(frozen=True)
class Term:
    """A column or an expression."""

    sql: str
    type: str
    rounded: bool = False
    """Whether it holds floating-point values whose sum depends on the order of adding."""

    @property
    def numeric(self) -> bool:
        return self.type in (*INTEGERS, "FLOAT", "DOUBLE") or self.type.startswith("DECIMAL")


def literal(value: str | None, type: str) -> str:
    if value is None:
        return f"CAST(NULL AS {type})"
    if type == "STRING":
        return f"'{value}'"
    if type in ("DATE", "TIMESTAMP(3)"):
        return f"{type.removesuffix('(3)')} '{value}'"
    return value.upper()


class Table:
    """Columns `id` (unique), `k` (a likely key), `ts` (event time, out of order) and a few of random types."""

    def __init__(self, random: Random, plain: bool) -> None:
        """A `plain` table holds only what VALUES can spell without a cast."""
        self.random = random
        self.plain = plain
        types = ["STRING", random.choice(INTEGERS[2:]), *random.choices(list(VALUES), k=random.randint(1, 3))]
        key = Term("k", random.choice(["STRING", "STRING", "INT", "BIGINT"]))
        if plain:
            types, key = ["STRING", "INT", random.choice(PLAIN_TYPES)], Term("k", "STRING")
        self.data_columns = [key, *(Term(name, type) for name, type in zip("abcde", types, strict=False))]
        self.columns = [Term("id", "INT"), *self.data_columns, Term("ts", "TIMESTAMP(3)")]
        self.null_share = 0 if plain else random.choice([0, 0, 0.1, 0.1, 0.3])
        self.values = {column: self.some_values(column.type) for column in self.data_columns}
        ids = random.sample(range(1, 60), random.randint(6, 24))
        self.rows = [self.row(str(id)) for id in ids]

    def with_other_rows(self) -> "Table":
        """A small table of the same columns and values. Its ids are close together, so that joins find partners."""
        other = copy.copy(self)
        other.rows = [self.row(str(id)) for id in self.random.sample(range(12), self.random.randint(4, 10))]
        return other

    def some_values(self, type: str) -> list[str]:
        if self.plain and type == "STRING":
            return ["a", "b", "B", "海"]  # Of one length, which makes the column a CHAR.
        return self.random.sample(VALUES[type], min(len(VALUES[type]), self.random.randint(2, 5)))

    def cell(self, column: Term) -> str | None:
        return None if self.random.random() < self.null_share else self.random.choice(self.values[column])

    def row(self, id: str) -> Row:
        cells = {column.sql: self.cell(column) for column in self.data_columns}
        return {"id": id, **cells, "ts": f"2024-03-01 09:00:{self.random.randrange(12):02}"}

    def as_values(self) -> str:
        def typed(row: Row, column: Term) -> str:
            text = literal(row[column.sql], column.type)
            bare = self.plain or row[column.sql] is None or column.type in PLAIN_TYPES
            return text if bare else f"CAST({text} AS {column.type})"

        rows = ",\n  ".join(f"({', '.join(typed(row, column) for column in self.columns)})" for row in self.rows[:10])
        return f"(VALUES\n  {rows}) AS t ({', '.join(column.sql for column in self.columns)})"

    def as_csv(self) -> str:
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([cell or "NA" for cell in row.values()] for row in self.rows)
        return text.getvalue()

    def as_json(self) -> str:
        return "".join(self.json_object(row) + "\n" for row in self.rows)

    def json_object(self, row: Row | None) -> str:
        def field(column: Term, cell: str | None) -> str:
            bare = cell is not None and (column.numeric or column.type == "BOOLEAN")
            return f'"{column.sql}": {cell if bare else json.dumps(cell, ensure_ascii=False)}'

        return "null" if row is None else f"{{{', '.join(field(column, row[column.sql]) for column in self.columns)}}}"

    def as_debezium(self) -> str:
        """A valid history: each row is created, and rows that exist are updated and deleted along the way."""
        live: list[Row] = []
        events: list[tuple[Row | None, Row | None, str]] = []
        for row in self.rows[:12]:
            live.append(row)
            events.append((None, row, self.random.choice("ccr")))
            while live and self.random.random() < 0.55:
                before = live.pop(self.random.randrange(len(live)))
                if self.random.random() < 0.35:
                    events.append((before, None, "d"))
                    continue
                changed = self.random.sample(self.data_columns, self.random.randint(1, 3))
                live.append(before | {column.sql: self.cell(column) for column in changed})
                events.append((before, live[-1], "u"))
        return "".join(
            f'{{"before": {self.json_object(before)}, "after": {self.json_object(after)}, "op": "{op}"}}\n'
            for before, after, op in events
        )
