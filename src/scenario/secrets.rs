//! Removes passwords and other secrets from a script before it goes into a link.
//!
//! A pasted `CREATE TABLE` holds passwords, hosts and tokens, and a link travels through chats, tickets and logs. No list of
//! secret options could be whole, so a link keeps only the values that the simulation reads, and empties all others.
//! Their keys stay, because Flink refuses a key that it does not know.
//!
//! The page has no SQL parser, so this reads just enough: quotes, comments, words and brackets.

use std::ops::Range;

/// The options of a table or of `SET` whose values can change what skewlab shows.
#[rustfmt::skip]
const SIMULATED: &[&str] = &[
    "connector", "path", "format", "value.format", "scan.parallelism", "sink.parallelism", "csv.field-delimiter",
    "csv.quote-character", "csv.disable-quote-character", "csv.null-literal", "csv.ignore-parse-errors",
    "json.ignore-parse-errors", "json.timestamp-format.standard", "debezium-json.ignore-parse-errors",
    "debezium-json.timestamp-format.standard", "debezium-json.schema-include", "canal-json.ignore-parse-errors",
    "canal-json.timestamp-format.standard", "maxwell-json.ignore-parse-errors",
    "maxwell-json.timestamp-format.standard", "changelog-mode", "scan.full-changelog",
    "scan.read-changelog-as-append-only.enabled", "changelog-producer", "merge-engine", "scan.remove-normalize",
    "changelog.enabled", "cdc.enabled", "read.streaming.enabled", "table.merge-engine", "table.changelog.image",
    "sink.ignore.update-before", "parallelism.default", "pipeline.max-parallelism", "execution.runtime-mode",
    "state.backend", "state.backend.type", "state.backend.rocksdb.timer-service.factory",
    "state.backend.forst.timer-service.factory", "table.exec.state.ttl", "table.exec.source.idle-timeout",
    "table.exec.mini-batch.enabled", "table.exec.mini-batch.allow-latency", "table.exec.mini-batch.size",
    "table.exec.sink.upsert-materialize", "table.exec.sink.keyed-shuffle", "table.exec.sink.require-on-conflict",
    "table.optimizer.agg-phase-strategy", "table.optimizer.incremental-agg-enabled",
    "table.optimizer.distinct-agg.split.enabled", "table.optimizer.distinct-agg.split.bucket-num",
    "table.exec.resource.default-parallelism", "table.exec.sink.not-null-enforcer",
    "table.exec.source.cdc-events-duplicate", "table.exec.deduplicate.mini-batch.compact-changes-enabled",
    "table.exec.sink.type-length-enforcer", "table.exec.legacy-cast-behaviour", "table.sql-dialect",
    "table.optimizer.join-reorder-enabled", "table.optimizer.reuse-sub-plan-enabled",
    "table.optimizer.reuse-source-enabled", "table.optimizer.source.predicate-pushdown-enabled",
    "table.optimizer.multi-join.enabled", "table.local-time-zone", "type", "default-database", "connector.type",
    "update-mode", "print-identifier", "topic", "scan.watermark.idle-timeout", "scan.watermark.alignment.group",
    "scan.watermark.alignment.max-drift", "table.exec.emit.early-fire.enabled", "table.exec.emit.early-fire.delay",
    "table.exec.emit.late-fire.enabled", "table.exec.emit.late-fire.delay", "table.exec.emit.allow-lateness",
    "execution.checkpointing.interval",
];

const DATAGEN: &[&str] = &["number-of-rows", "rows-per-second"];
/// What can follow `fields.NAME.`.
const DATAGEN_FIELD: &[&str] = &["kind", "start", "end", "min", "max", "length", "var-len", "null-rate", "max-past"];

pub(crate) fn is_simulated_option(key: &str) -> bool {
    let is_of_datagen_field = |(field, name)| str::starts_with(field, "fields.") && DATAGEN_FIELD.contains(&name);
    SIMULATED.contains(&key) || DATAGEN.contains(&key) || key.rsplit_once('.').is_some_and(is_of_datagen_field)
}

/// One `'key' = 'value'`, as the bytes between the quotes.
struct Pair {
    key: Range<usize>,
    value: Range<usize>,
}

/// The script without the values that the simulation does not read, and the keys of those, each once.
///
/// The script has to be one that runs: where a quote is missing, nothing tells a value from the text around it.
pub(crate) fn without_secrets(script: &str) -> (String, Vec<String>) {
    let mut cuts = Vec::new();
    for list in option_lists(script) {
        // After LIKE, or in a hint, the connector is named elsewhere.
        let mut connectors = list.iter().filter(|pair| script[pair.key.clone()] == *"connector");
        let reads_a_file = connectors.all(|pair| script[pair.value.clone()] == *"filesystem");
        for Pair { key, value } in list {
            let key = &script[key];
            match key {
                // The page finds a file by its name alone, and the rest of an address can hold credentials.
                "path" if reads_a_file => {
                    let address = script[value.clone()].split(['?', '#', ';']).next().unwrap_or_default();
                    let name = address.rfind(['/', '\\', '@']).map_or(0, |last| last + 1)..address.len();
                    cuts.extend([
                        (value.start..value.start + name.start, key),
                        (value.start + name.end..value.end, key),
                    ]);
                }
                _ if key != "path" && is_simulated_option(key) => {}
                _ => cuts.push((value, key)),
            }
        }
    }
    cuts.retain(|(bytes, _)| !bytes.is_empty());
    crate::sort::sort_by_key(&mut cuts, |(bytes, _)| bytes.start);
    let (mut kept, mut keys, mut copied) = (String::new(), Vec::<String>::new(), 0);
    for (bytes, key) in cuts {
        kept += &script[copied..bytes.start.max(copied)];
        copied = copied.max(bytes.end);
        keys.extend((!keys.iter().any(|known| known == key)).then(|| key.into()));
    }
    (kept + &script[copied..], keys)
}

/// The options of each `WITH (..)`, each `SET`, and each comment, where people leave the ones that they have switched off.
fn option_lists(script: &str) -> Vec<Vec<Pair>> {
    let (mut lists, mut tokens, mut at) = (Vec::new(), Vec::new(), 0);
    while at < script.len() {
        let token = at..at + token_length(&script[at..]);
        at = token.end;
        match &script[token.clone()] {
            text if text.starts_with("/*+") => lists.extend(options_in_hints(script, token)),
            text if text.starts_with("--") || text.starts_with("/*") => lists.push(pairs_in_comment(script, token)),
            text if text.trim().is_empty() => {}
            _ => tokens.push(token),
        }
    }
    let says =
        |index: usize, word: &str| tokens.get(index).is_some_and(|it| script[it.clone()].eq_ignore_ascii_case(word));
    let is_quoted = |index: usize| tokens.get(index).is_some_and(|it| script[it.start..].starts_with('\''));
    for start in 0..tokens.len() {
        if says(start, "JAR") && is_quoted(start + 1) {
            lists.push(vec![Pair { key: tokens[start].clone(), value: inside_quotes(script, &tokens[start + 1]) }]);
        }
        let is_setting = says(start, "SET") && !says(start.wrapping_sub(1), "STATEMENT");
        let is_list = (is_setting || says(start, "WITH")) && says(start + 1, "(");
        if is_list {
            let end = (start + 1..tokens.len()).find(|&it| says(it, ")") || says(it, ";") || says(it, "WITH"));
            let texts = (start..end.unwrap_or(tokens.len())).filter(|&it| is_quoted(it));
            let texts: Vec<_> = texts.map(|it| inside_quotes(script, &tokens[it])).collect();
            lists.push(texts.as_chunks().0.iter().cloned().map(|[key, value]| Pair { key, value }).collect());
        } else if is_setting && (start == 0 || says(start - 1, ";") || says(start - 1, "\u{feff}")) {
            let end = (start..tokens.len()).find(|&it| says(it, ";")).unwrap_or(tokens.len());
            let text = |of: Range<usize>| match of.len() {
                0 => 0..0,
                _ if is_quoted(of.end - 1) => inside_quotes(script, &tokens[of.end - 1]),
                _ => tokens[of.start].start..tokens[of.end - 1].end,
            };
            let sign = (start..end).find(|&it| says(it, "="));
            lists.extend(sign.map(|sign| vec![Pair { key: text(start + 1..sign), value: text(sign + 1..end) }]));
        }
    }
    lists
}

/// Only `OPTIONS` holds a connector's values. The other hints name tables and times, which the simulation reads.
fn options_in_hints(script: &str, comment: Range<usize>) -> Vec<Vec<Pair>> {
    let (mut lists, mut at, mut opening) = (Vec::new(), comment.start + "/*+".len(), None);
    while at < comment.end {
        let token = &script[at..at + token_length(&script[at..comment.end])];
        at += token.len();
        if token.eq_ignore_ascii_case("OPTIONS") {
            opening.get_or_insert(at);
        } else if token == ")" || at >= comment.end {
            lists.extend(opening.take().map(|start| pairs_in_comment(script, start..at)));
        }
    }
    lists
}

/// A comment is not SQL, so any `=` with a quoted value after it counts, and the word or quoted text before it is its key.
fn pairs_in_comment(script: &str, comment: Range<usize>) -> Vec<Pair> {
    let (mut pairs, mut at) = (Vec::new(), comment.start);
    let is_filler = |it: char| it.is_whitespace() || it == '-';
    while let Some(found) = script[at..comment.end].find('=') {
        let (before, after) = (
            script[..at + found].trim_end_matches(is_filler),
            script[at + found + 1..comment.end].trim_start_matches(is_filler),
        );
        at += found + 1;
        let name = before.strip_suffix(['\'', '"']).unwrap_or(before);
        let key = name.trim_end_matches(|it: char| it.is_alphanumeric() || "._-".contains(it)).len()..name.len();
        let is_option = name.len() < before.len()
            || script[key.clone()].contains(['.', '-'])
            || suggests_secret(&script[key.clone()]);
        if is_option && after.starts_with(['\'', '"']) {
            let start = comment.end - after.len();
            at = start + token_length(after);
            // A value that is never closed must not take the end of its comment with it.
            let end = start + script[start..at].trim_end_matches('\n').trim_end_matches("*/").len();
            pairs.push(Pair { key, value: inside_quotes(script, &(start..end)) });
        }
    }
    pairs
}

/// Tells `password = '…'` in a comment from a remark such as `city = 'Rome'`.
fn suggests_secret(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    ["pass", "pwd", "secret", "token", "user", "host", "url", "access"].iter().any(|part| word.contains(part))
}

fn inside_quotes(script: &str, token: &Range<usize>) -> Range<usize> {
    let (quote, text) = script[token.clone()].split_at(1);
    token.start + 1..token.start + 1 + text.strip_suffix(quote).unwrap_or(text).len()
}

/// Of a quoted text, a comment, a word, or else one character. A doubled quote stands for itself.
fn token_length(text: &str) -> usize {
    let up_to = |from: usize, end: &str| text[from..].find(end).map_or(text.len(), |at| from + at + end.len());
    let is_word = |it: char| it.is_alphanumeric() || matches!(it, '_' | '$');
    match text.chars().next() {
        Some('\'' | '"' | '`') => {
            let mut end = up_to(1, &text[..1]);
            while text[end..].starts_with(&text[..1]) {
                end = up_to(end + 1, &text[..1]);
            }
            end
        }
        // Lines that are commented out together can hold one option between them.
        _ if text.starts_with("--") => {
            text.split_inclusive('\n').take_while(|line| line.trim_start().starts_with("--")).map(str::len).sum()
        }
        _ if text.starts_with("/*") => up_to(2, "*/"),
        Some(first) if !is_word(first) => first.len_utf8(),
        _ => text.find(|it| !is_word(it)).unwrap_or(text.len()),
    }
}

#[cfg(test)]
mod tests {
    use super::without_secrets;

    #[test]
    fn only_the_values_that_are_simulated_stay() {
        for (script, expected) in [
            (
                "set 'taskmanager.token' = 'x1'; SET 'parallelism.default'='2'",
                "set 'taskmanager.token' = ''; SET 'parallelism.default'='2'",
            ),
            (
                "with('connector'='kafka','sasl.jaas.config' /* it's */ =\n'a password=\"it''s);\";','format'='csv')",
                "with('connector'='kafka','sasl.jaas.config' /* it's */ =\n'','format'='csv')",
            ),
            (
                "SET s3.secret-key = x1/+=x1 ; set parallelism.default=2;SET a.b='x1'; ADD JAR 'http://x1'",
                "SET s3.secret-key =  ; set parallelism.default=2;SET a.b=''; ADD JAR ''",
            ),
            (
                "SELECT /*+ STATE_TTL('t' = '1d') */ * FROM t /*+ OPTIONS('password' = 'x)1', 'path' = '/x1/a.csv') */",
                "SELECT /*+ STATE_TTL('t' = '1d') */ * FROM t /*+ OPTIONS('password' = '', 'path' = 'a.csv') */",
            ),
            (
                "EXECUTE STATEMENT SET BEGIN INSERT INTO s SELECT 'a', 'b'; END; ALTER TABLE s SET ('url' = 'x1')",
                "EXECUTE STATEMENT SET BEGIN INSERT INTO s SELECT 'a', 'b'; END; ALTER TABLE s SET ('url' = '')",
            ),
            ("WITH ('password' = U&'x\\0031')", "WITH ('password' = U&'')"),
            (
                "WITH ('path' = 's3://me:x1@bucket/day/a.csv?sig=x1', 'connector' = 'filesystem')",
                "WITH ('path' = 'a.csv', 'connector' = 'filesystem')",
            ),
            ("WITH ('connector' = 'hudi', 'path' = 'hdfs://x1/t')", "WITH ('connector' = 'hudi', 'path' = '')"),
            (
                "-- don't: 'password' = 'x1', \"key\"=\"x1\" PASSWORD='x1'\nSELECT 1",
                "-- don't: 'password' = '', \"key\"=\"\" PASSWORD=''\nSELECT 1",
            ),
            ("-- 'key' =\n  -- 'x1', 'open' = 'x1\nSELECT 1", "-- 'key' =\n  -- '', 'open' = '\nSELECT 1"),
            ("/* 'password' = 'x1 */ SELECT 1 -- 'secret' = '密", "/* 'password' = '*/ SELECT 1 -- 'secret' = '"),
        ] {
            assert_eq!(without_secrets(script).0, expected);
        }
        let query = "WITH v AS (SELECT 'a' = 'b', '-- ''p'' = ''q''' AS `set` FROM t WHERE 'x' = 'y') SELECT * FROM v -- city = 'Rome'";
        assert_eq!(without_secrets(query), (query.into(), Vec::new()));
        assert_eq!(without_secrets("SET 'a.b' = '1'; SET 'c' = ''; SET 'a.b' = '2'").1, ["a.b"]);
    }
}
