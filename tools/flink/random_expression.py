"""Random scalar expressions, conditions and aggregate calls, each with the type that Flink gives it."""

from collections.abc import Sequence
from random import Random

from random_table import INTEGERS, VALUES, Term, literal

SAME = "the type of the argument"
INTEGER_FORMS = [
    ("{} + 1", SAME),
    ("{} * 2", SAME),
    ("{} / 2", SAME),
    ("-{}", SAME),
    ("ABS({})", SAME),
    ("COALESCE({}, 0)", SAME),
    ("NULLIF({}, 1)", SAME),
    ("MOD({}, 3)", "INT"),
    ("CAST({} AS BIGINT)", "BIGINT"),
]
FORMS = {
    "STRING": [
        ("UPPER({})", SAME),
        ("LOWER({})", SAME),
        ("{} || '!'", SAME),
        ("CONCAT('<', {}, '>')", SAME),
        ("SUBSTRING({}, 1, 1)", SAME),
        ("COALESCE({}, 'none')", SAME),
        ("CHAR_LENGTH({})", "INT"),
    ],
    "INT": INTEGER_FORMS,
    "BIGINT": INTEGER_FORMS,
    "TINYINT": [("{} + 1", "INT"), ("CAST({} AS BIGINT)", "BIGINT")],
    "SMALLINT": [("{} * 2", "INT"), ("CAST({} AS DOUBLE)", "DOUBLE")],
    "FLOAT": [("ABS({})", SAME), ("CAST({} AS DOUBLE)", "DOUBLE")],
    "DOUBLE": [("{} * 2", SAME), ("FLOOR({})", SAME), ("CAST({} AS INT)", "INT")],
    "DECIMAL(10, 2)": [("{} * 2", "DECIMAL(21, 2)"), ("ROUND({}, 1)", "DECIMAL(10, 1)"), ("CAST({} AS INT)", "INT")],
    "BOOLEAN": [("NOT {}", SAME), ("{} IS TRUE", SAME)],
    "DATE": [("EXTRACT(YEAR FROM {})", "BIGINT"), ("{} + INTERVAL '1' DAY", SAME)],
    "TIMESTAMP(3)": [("CAST({} AS DATE)", "DATE"), ("DATE_FORMAT({}, 'HH:mm')", "STRING"), ("SECOND({})", "BIGINT")],
}


def scalar(random: Random, columns: Sequence[Term]) -> Term:
    column = random.choice(columns)
    if random.random() < 0.2:
        return Term(f"CASE WHEN {condition(random, columns)} THEN {column.sql} END", column.type, column.rounded)
    if random.random() < 0.1:
        return Term(f"CASE WHEN {condition(random, columns)} THEN 1 ELSE 0 END", "INT")
    form, type = random.choice([*FORMS.get(column.type, []), ("CAST({} AS STRING)", "STRING")])
    return Term(form.format(column.sql), column.type if type == SAME else type, column.rounded)


def column_or_scalar(random: Random, columns: Sequence[Term]) -> Term:
    return scalar(random, columns) if random.random() < 0.2 else random.choice(columns)


def condition(random: Random, columns: Sequence[Term]) -> str:
    if random.random() < 0.2:
        return f"({comparison(random, columns)} {random.choice(['AND', 'OR', 'OR'])} {comparison(random, columns)})"
    return comparison(random, columns)


def comparison(random: Random, columns: Sequence[Term]) -> str:
    column = random.choice(columns)
    values = ["1", "2", "3"] if column.numeric else VALUES[column.type]
    one, other = (literal(value, column.type) for value in random.sample(values, 2))
    forms = ["IS NULL" if random.random() < 0.3 else "IS NOT NULL", f"<> {one}", f"<> {other}"]
    if column.type == "BOOLEAN":
        forms += ["IS TRUE", "IS NOT FALSE"]
    else:
        forms += [f"> {one}", f">= {one}", f">= {other}", f"< {one}", f"<= {one}"]
    if column.type in ("STRING", *INTEGERS):
        forms += [f"= {one}", f"IN ({one}, {other})", f"NOT IN ({one}, {other})"]
        forms += ["LIKE 'a%'" if column.type == "STRING" else "BETWEEN 1 AND 40"]
    return f"{column.sql} {random.choice(forms)}"


VARIANCES = ["STDDEV", "STDDEV_POP", "VAR_POP", "VAR_SAMP"]


def aggregate_call(random: Random, columns: Sequence[Term], ordered: bool, distinct_share: float) -> Term:
    """`ordered` says that the rows arrive in the same order on every run, so that a result may depend on it."""
    where = f" FILTER (WHERE {condition(random, columns)})" if random.random() < 0.2 else ""
    if random.random() < 0.15:
        return Term(f"COUNT(*){where}", "BIGINT")
    argument = column_or_scalar(random, columns)
    names = ["COUNT", "MIN", "MAX"]
    if argument.numeric and (ordered or not argument.rounded):
        names += ["SUM", "SUM", "SUM", "AVG", "AVG"]
    if ordered:
        names += [random.choice(VARIANCES)] * 2 * argument.numeric
        names += ["FIRST_VALUE", "LAST_VALUE"] + ["LISTAGG"] * 2 * (argument.type == "STRING")
    name = random.choice(names)
    distinct = "DISTINCT " if random.random() < distinct_share else ""
    separator = ", '|'" if name == "LISTAGG" and random.random() < 0.5 else ""
    rounded = argument.type in ("FLOAT", "DOUBLE") and (argument.rounded or name in ("AVG", *VARIANCES))
    return Term(f"{name}({distinct}{argument.sql}{separator}){where}", result_type(name, argument.type), rounded)


def result_type(function: str, argument: str) -> str:
    if function == "COUNT":
        return "BIGINT"
    if function in ("SUM", "AVG", *VARIANCES) and argument.startswith("DECIMAL"):
        scale = int(argument.removesuffix(")").split(", ")[1])
        return f"DECIMAL(38, {scale if function == 'SUM' else max(scale, 6)})"
    return argument
