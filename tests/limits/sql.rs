//! Scripts that are long, deep, or short and explosive.

use super::*;

const ROWS: &str = "(VALUES (1, 'x'), (2, 'y')) AS t (a, s)";
const TOO_DEEP: &str = "nested too deeply";
const TOO_LARGE: &str = "too large";

fn run(script: &str) -> Outcome {
    on_file("run", "job.sql", script)
}

fn select(list: &str) -> String {
    format!("SELECT {list} FROM {ROWS}")
}

fn nested(before: &str, middle: &str, after: &str, times: usize) -> String {
    format!("{}{middle}{}", before.repeat(times), after.repeat(times))
}

/// Views, each of which reads the one before wherever `body` has an `@`.
fn views(first: &str, body: &str, count: usize) -> String {
    let view = |n: usize| format!("CREATE VIEW v{} AS {};", n + 1, body.replace('@', &format!("v{n}")));
    format!("CREATE VIEW v0 AS {first};\n{}\nSELECT * FROM v{count}", joined(count, "\n", view))
}

#[test]
fn a_script_has_two_million_bytes() {
    let padded = |bytes: usize| format!("SELECT 1 --{}", "x".repeat(bytes - 11));
    assert_eq!(run(&padded(2_000_000)).text(), "+I[1]\n");
    assert_refused(&run(&padded(2_000_001)), "longer than 2000000 bytes");
}

#[test]
fn a_chain_has_500_operators() {
    let sum = |operators: usize| format!("a{}", " + a".repeat(operators));
    assert_eq!(run(&select(&sum(495))).text(), "+I[496]\n+I[992]\n");
    assert_eq!(run(&(select(&sum(490)) + " GROUP BY a")).text(), "+I[491]\n+I[982]\n");
    for chain in [sum(501), sum(100_000), format!("* FROM t{}", " UNPIVOT (a FOR b IN (c))".repeat(20_000))] {
        assert_refused(&run(&select(&chain)), TOO_DEEP);
    }
}

#[test]
fn nesting_has_a_hundred_levels() {
    for (before, after) in [("(", ")"), ("ABS(", ")"), ("CASE WHEN a > 5 THEN 0 ELSE ", " END")] {
        assert_eq!(run(&select(&nested(before, "a", after, 95))).text(), "+I[1]\n+I[2]\n");
        for times in [101, 20_000] {
            assert_refused(&run(&select(&nested(before, "a", after, times))), TOO_DEEP);
        }
    }
    let subqueries = |times| nested("SELECT a FROM (", &select("a"), ")", times);
    assert_eq!(run(&subqueries(47)).text(), "+I[1]\n+I[2]\n");
    assert_refused(&run(&subqueries(51)), TOO_DEEP);
}

#[test]
fn an_expression_has_a_hundred_thousand_terms() {
    let among = |items| format!("{} WHERE a IN ({})", select("a"), joined(items, ",", |n| (n + 2).to_string()));
    assert_eq!(run(&among(99_998)).text(), "+I[2]\n");
    assert_refused(&run(&among(99_999)), TOO_LARGE);
    let branches = joined(2000, " ", |n| format!("WHEN a = {n} THEN {}", 10 * n));
    assert_eq!(run(&select(&format!("CASE {branches} END"))).text(), "+I[10]\n+I[20]\n");
}

#[test]
fn a_plan_has_a_thousand_nodes() {
    let union = |queries| joined(queries, " UNION ALL ", |_| select("a"));
    assert_eq!(run(&union(333)).text().lines().count(), 666);
    assert_refused(&run(&union(335)), TOO_LARGE);
    let join = |n: usize| format!("JOIN v t{} ON t{n}.a = t{}.a", n + 1, n + 1);
    let joins = |count| format!("CREATE VIEW v AS {}; SELECT t0.a FROM v t0 {}", select("a"), joined(count, " ", join));
    assert_eq!(run(&joins(100)).text(), "+I[1]\n+I[2]\n");
    assert_refused(&run(&joins(400)), TOO_LARGE);
}

#[test]
fn views_that_double_anything_are_refused() {
    let keyed = select("s, SUM(a) AS a") + " GROUP BY s";
    for (first, body) in [
        (select("a"), "SELECT a + a AS a FROM @"),
        (select("a"), "SELECT *, * FROM @"),
        (select("a"), "SELECT * FROM @ x, @ y"),
        (select("a"), "SELECT * FROM @ UNION ALL SELECT * FROM @"),
        ("SELECT 'x' AS s".into(), "SELECT s || s AS s FROM @"),
        // These double only once the planner has removed what stood between two projections.
        (keyed, "SELECT DISTINCT s, a + a AS a FROM @"),
        (select("a"), "SELECT a + a AS a FROM @ UNION ALL SELECT 1 WHERE FALSE"),
    ] {
        assert_refused(&run(&views(&first, body, 60)), TOO_LARGE);
    }
    let with = joined(60, ", ", |n| format!("v{} AS (SELECT * FROM v{n} UNION ALL SELECT * FROM v{n})", n + 1));
    assert_refused(&run(&format!("WITH v0 AS ({}), {with} SELECT * FROM v60", select("a"))), TOO_LARGE);
}

#[test]
fn views_that_the_query_never_reads_count_too() {
    // Each copy has 5,000 columns, each with a term, and a few more beneath them.
    let wide = select(&joined(5000, ", ", |n| format!("a AS c{n}")));
    let copies = |count| joined(count, "\n", |n| format!("CREATE VIEW copy{n} AS SELECT c0 FROM wide;"));
    let script = |count| format!("CREATE VIEW wide AS {wide};\n{}\nSELECT 1", copies(count));
    assert_eq!(run(&script(990)).text(), "+I[1]\n");
    assert_refused(&run(&script(1001)), TOO_LARGE);
}

#[test]
fn conditions_that_move_through_many_views_do_not_multiply() {
    let script = views(&select("a"), "SELECT a + 1 AS a FROM @ GROUP BY a HAVING a > 1", 40);
    assert_eq!(run(&script).text(), "+I[42]\n");
}

#[test]
fn a_function_builds_sixteen_mebibytes() {
    let padded = |bytes: u64| format!("SELECT CHAR_LENGTH(LPAD('a', {bytes}, 'x'))");
    assert_eq!(run(&padded(1 << 24)).text(), "+I[16777216]\n");
    for bytes in [(1 << 24) + 1, 2_000_000_000] {
        assert_refused(&run(&padded(bytes)), "longer than 16777216 bytes");
    }
}

#[test]
fn a_simulation_has_1024_subtasks() {
    let count = |subtasks| format!("SET 'parallelism.default' = '{subtasks}'; {} GROUP BY s", select("s, COUNT(*)"));
    assert_eq!(run(&count(1024)).text().lines().count(), 2);
    assert_refused(&run(&count(1025)), "parallelism.default");
}
