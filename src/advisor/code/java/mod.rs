//! Each cure as DataStream code: one class, `Job`, that compiles as it stands on Flink 1.18, 1.20 and 2, from Java 8 on.
//!
//! An aggregate is told in two functions. `partial` makes a result of one event, which is the work, and `merge` adds two
//! results up. The cures differ in where they call these: without one, both run behind keyBy; local-global runs them in
//! front of it too; and a salt runs them behind a first keyBy that spreads each key. The classes are the files beside
//! this one.
//!
//! Unlike the simulated salted stage, which is SQL's, this one sends increments, so nothing has to be retracted.
//!
//! Every operator has a uid. Two cures share one only where its state means the same in both, so a savepoint either
//! restores rightly or is refused.

mod syntax;

use syntax::{Code, fill, identifier, imports, indent, literal, string, tuple, type_information};

use super::names::Names;
use crate::advisor::Study;
use crate::data::Row;
use crate::data::java_hash::class_name;
use crate::diagnostic::Result;
use crate::operator::{LARGE_PAYMENT, SMALL_PAYMENT};
use crate::scenario::{Cure, Partitioner, Work};

/// An aggregate's partial result, and the code that makes, merges and finishes one.
struct Aggregate {
    class: &'static str,
    type_information: &'static str,
    partial: &'static str,
    merge: &'static str,
    result: &'static str,
    total: &'static str,
}

const COUNT: Aggregate = Aggregate {
    class: "Long",
    type_information: "Types.LONG",
    partial: "return 1L;",
    merge: "return a + b;",
    result: "total",
    total: include_str!("Total.java"),
};

const AVERAGE: Aggregate = Aggregate {
    class: "Tuple2<Long, Long>",
    type_information: "Types.TUPLE(Types.LONG, Types.LONG)",
    partial: "// A sum and a count, since averages cannot be merged.\nreturn Tuple2.of(event.${amount}, 1L);",
    merge: "return Tuple2.of(a.f0 + b.f0, a.f1 + b.f1);",
    result: "total.f0 / total.f1",
    ..COUNT
};

const DISTINCT: Aggregate = Aggregate {
    class: "Map<Long, Boolean>",
    type_information: "Types.MAP(Types.LONG, Types.BOOLEAN)",
    partial: "// A set of users, as a map: Flink 1 has no type for sets.\n\
        Map<Long, Boolean> users = new HashMap<>();\nusers.put(event.${userId}, true);\nreturn users;",
    merge: "a.putAll(b);\nreturn a;",
    total: include_str!("DistinctTotal.java"),
    ..COUNT
};

/// The part of the class that depends on the work.
struct Pipeline {
    /// The class of the job's results.
    output: String,
    /// The stream that the job's results are made from, and then the calls on it, a line each.
    calls: Vec<String>,
    members: Vec<String>,
}

impl Study {
    /// For a cure that is no mistake, and that DataStream has.
    pub(super) fn java(&self, cure: Cure) -> Result<String> {
        let (key, scale) = (self.java_key(), self.scale(cure)?);
        let Pipeline { output, calls, members } = match self.job.work {
            Work::Pattern => self.pattern(&scale),
            Work::Stateless => self.stateless(cure, &scale),
            _ => self.aggregation(cure, &key, &scale),
        };
        let build = block(
            &format!("public static DataStream<{output}> build(DataStream<Event> events)"),
            &format!("return {};", chained(&calls)),
        );
        let readers = self.source_parallelism(cure);
        let mut all =
            vec![self.event_class(cure), format!("/** For a source whose parallelism is {readers}. */\n{build}")];
        if calls.iter().any(|call| call.contains(".keyBy")) {
            all.insert(1, format!("static final TypeInformation<{}> KEY = {};", key.class, key.type_information));
            all.push(block(&format!("static {} key(Event event)", key.class), &format!("return {};", key.value)));
        }
        all.extend(members);
        let class = block("public class Job", &all.join("\n\n"));
        let note = self.savepoint_note(cure).map(|note| format!("// {note}\n")).unwrap_or_default();
        Ok(format!("{}\n{note}{class}\n", imports(&class)))
    }

    fn field_names(&self) -> Names {
        Names::new(self.job.flow.key.iter().map(|column| identifier(&column.name)).collect())
    }

    /// A template, with the names that `Event` has for its own fields as well as `values`.
    fn fill(&self, template: &str, values: &[(&str, &str)]) -> String {
        let names = self.field_names();
        fill(&fill(template, values), &[("amount", &names.own("amount")), ("userId", &names.own("userId"))])
    }

    /// The key of `event`.
    fn java_key(&self) -> Code {
        self.key_of(self.field_names().key.iter().map(|name| format!("event.{name}")))
    }

    fn key_of(&self, values: impl Iterator<Item = String>) -> Code {
        let field = |(value, &data_type)| Code {
            class: class_name(data_type).into(),
            type_information: type_information(data_type).into(),
            value,
        };
        tuple(values.zip(&self.flow.records.table.types).map(field).collect())
    }

    fn event_class(&self, cure: Cure) -> String {
        let (names, mut fields) = (self.field_names(), Vec::new());
        for ((name, column), data_type) in names.key.iter().zip(&self.job.flow.key).zip(&self.flow.records.table.types)
        {
            let note = if *name == column.name { String::new() } else { format!(" // {}", string(&column.name)) };
            fields.push(format!("public {} {name};{note}", class_name(*data_type)));
        }
        match self.job.work {
            Work::Count => {}
            Work::CountDistinct => fields.push(format!("public long {};", names.own("userId"))),
            _ => fields.push(format!("public long {};", names.own("amount"))),
        }
        fields.extend(is_salted(cure).then(|| format!("public int {};", names.own("salt"))));
        format!("/** Stands for your own record. */\n{}", block("public static class Event", &fields.join("\n")))
    }

    /// The calls that size an operator behind an exchange.
    fn scale(&self, cure: Cure) -> Result<String> {
        let groups = self.key_groups(cure)?;
        let mut calls = format!(".setParallelism({})", groups.parallelism());
        if self.pins_max_parallelism(cure) {
            calls += &format!(".setMaxParallelism({})", groups.max_parallelism());
        }
        Ok(calls)
    }

    fn aggregation(&self, cure: Cure, key: &Code, scale: &str) -> Pipeline {
        let first_visits = self.job.work == Work::CountDistinct && is_salted(cure);
        let aggregate = match self.job.work {
            Work::Average => AVERAGE,
            Work::CountDistinct if !first_visits => DISTINCT,
            _ => COUNT,
        };
        let Aggregate { class, type_information, .. } = aggregate;
        let is_bundled = is_salted(cure) || cure == Cure::LocalGlobal;
        let (input, stream, selector, partial) = if is_bundled {
            (format!("Tuple2<{}, {class}>", key.class), "partials(events)", "partial -> partial.f0", "input.f1")
        } else {
            ("Event".into(), "events", "Job::key", "partial(input)")
        };
        // Without the users that an old total has seen, it would count them again.
        let uid = if first_visits { "total-of-first-visits" } else { "total" };
        let calls = vec![
            stream.into(),
            format!(".keyBy({selector}, KEY)"),
            format!(".process(new Total()).uid(\"{uid}\"){scale}"),
        ];

        let mut members = Vec::new();
        members.extend(is_bundled.then(|| self.partials(cure, &input, type_information, scale)));
        if is_salted(cure) {
            members.extend(self.salting(cure, key));
        }
        members.push(block(&format!("static {class} partial(Event event)"), &self.fill(aggregate.partial, &[])));
        members.push(block(&format!("static {class} merge({class} a, {class} b)"), aggregate.merge));
        members.extend(first_visits.then(|| self.fill(include_str!("FirstVisit.java"), &[])));
        let values = [
            ("Key", key.class.as_str()),
            ("Input", &input),
            ("Partial", class),
            ("partial_type", type_information),
            ("partial", partial),
            ("result", aggregate.result),
            ("batch_size", &self.job.tuning.batch_size.to_string()),
        ];
        members.extend(is_bundled.then(|| fill(include_str!("Bundler.java"), &values)));
        members.push(fill(aggregate.total, &values));
        Pipeline { output: format!("Tuple2<{}, Long>", key.class), calls, members }
    }

    /// The method that gives the stream of partial results, each of `class`.
    fn partials(&self, cure: Cure, class: &str, type_information: &str, scale: &str) -> String {
        let as_source = ".setParallelism(events.getParallelism())";
        let mut calls = vec!["events".to_owned()];
        if is_salted(cure) {
            let salt = self.field_names().own("salt");
            calls.push(format!(".map(Job::addSalt).uid(\"add-salt\"){as_source}"));
            calls.push(format!(".keyBy(event -> Tuple2.of(key(event), event.{salt}), Types.TUPLE(KEY, Types.INT))"));
            if self.job.work == Work::CountDistinct {
                calls.push(format!(".filter(new FirstVisit()).uid(\"first-visit\"){scale}"));
            }
        }
        calls.push(format!(".transform(\"bundle\", Types.TUPLE(KEY, {type_information}), new Bundler())"));
        calls.push(format!(".uid(\"bundle\"){}", if is_salted(cure) { scale } else { as_source }));
        let body = format!(
            "DataStream<{class}> partials = {};\n\
             // Flink 1 chains an operator of your own only when told to.\n\
             ((PhysicalTransformation<?>) partials.getTransformation()).setChainingStrategy(ChainingStrategy.ALWAYS);\n\
             return partials;",
            chained(&calls)
        );
        block(&format!("public static DataStream<{class}> partials(DataStream<Event> events)"), &body)
    }

    /// `addSalt`, after the hot keys if it needs them.
    fn salting(&self, cure: Cure, key: &Code) -> Vec<String> {
        let names = self.field_names();
        let (note, mut salt) = match self.job.work {
            Work::CountDistinct => (
                "The salt has to come from the distinct value. Change how it is made only with empty state.",
                format!("Math.floorMod(Long.hashCode(event.{}), {})", names.own("userId"), self.salts),
            ),
            _ => (
                "The salt goes in the record: Flink calls a key selector more than once, and needs the same answer.",
                format!("ThreadLocalRandom.current().nextInt({})", self.salts),
            ),
        };
        let mut members = Vec::new();
        if cure == Cure::SaltHotKeys {
            let types = &self.flow.records.table.types;
            let hot = |row: &Row| self.key_of(row.iter().zip(types).map(|(value, of)| literal(value, *of))).value;
            let keys = self.hot_keys().into_iter().map(hot).collect::<Vec<_>>().join(",\n");
            members.push(format!(
                "static final Set<{}> HOT_KEYS = new HashSet<>(Arrays.asList(\n{}));",
                key.class,
                indent(&keys)
            ));
            salt = format!("HOT_KEYS.contains(key(event)) ? {salt} : 0");
        }
        let body = format!("event.{} = {salt};\nreturn event;", names.own("salt"));
        let method = block("static Event addSalt(Event event)", &body);
        members.push(format!("/** {note} */\n{method}"));
        members
    }

    fn stateless(&self, cure: Cure, scale: &str) -> Pipeline {
        let partitioner = if cure == Cure::Rebalance { &Partitioner::Rebalance } else { &self.job.flow.partitioner };
        let exchange = match partitioner {
            Partitioner::KeyBy => ".keyBy(Job::key, KEY)".into(),
            Partitioner::Custom(text) => format!("// Your partitionCustom goes here, for {}", string(text)),
            other => format!(".{}()", other.method()),
        };
        Pipeline {
            output: "Event".into(),
            calls: vec!["events".into(), exchange, format!(".map(Job::work).uid(\"work\"){scale}")],
            members: vec![block("static Event work(Event event)", "// Your work goes here.\nreturn event;")],
        }
    }

    fn pattern(&self, scale: &str) -> Pipeline {
        let [small, large] = [SMALL_PAYMENT, LARGE_PAYMENT].map(|amount| amount.to_string());
        let filter = format!(".filter(new SmallThenLarge()).uid(\"small-then-large\"){scale}");
        Pipeline {
            output: "Event".into(),
            calls: vec!["events".into(), ".keyBy(Job::key, KEY)".into(), filter],
            members: vec![self.fill(include_str!("SmallThenLarge.java"), &[("small", &small), ("large", &large)])],
        }
    }
}

/// A stream, with the calls on it in the lines below.
fn chained(calls: &[String]) -> String {
    format!("{}\n{}", calls[0], indent(&calls[1..].join("\n")))
}

fn is_salted(cure: Cure) -> bool {
    matches!(cure, Cure::Salt | Cure::SaltHotKeys)
}

fn block(head: &str, body: &str) -> String {
    format!("{head} {{\n{}\n}}", indent(body))
}
