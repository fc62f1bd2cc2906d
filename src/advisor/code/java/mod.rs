//! Each cure as DataStream code: one class, `Job`, that compiles as it stands.
//!
//! An aggregate is told in two functions. `partial` makes a result of one event, which is the work, and `merge` adds two
//! results up. The cures differ in where they call these: without one, both run behind keyBy; local-global runs them in
//! front of it too; and a salt runs them behind a first keyBy that spreads each key. The classes are the files beside
//! this one.
//!
//! Unlike the simulated salted stage, which is SQL's, this one sends increments, so nothing has to be retracted.

mod syntax;

use syntax::{Code, fill, identifiers, imports, indent, literal, string, tuple, type_information};

use crate::advisor::Study;
use crate::data::Row;
use crate::data::java_hash::class_name;
use crate::diagnostic::Result;
use crate::operator::{LARGE_PAYMENT, SMALL_PAYMENT};
use crate::scenario::{Api, Cure, Partitioner, Work};

/// The fields that `Event` may have beside the key's.
const OWN_FIELDS: [&str; 3] = ["amount", "userId", "salt"];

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
    partial: "// A sum and a count, since averages cannot be merged.\nreturn Tuple2.of(event.amount, 1L);",
    merge: "return Tuple2.of(a.f0 + b.f0, a.f1 + b.f1);",
    result: "total.f0 / total.f1",
    ..COUNT
};

const DISTINCT: Aggregate = Aggregate {
    class: "Set<Long>",
    type_information: "Types.SET(Types.LONG)",
    partial: "return new HashSet<>(Set.of(event.userId));",
    merge: "a.addAll(b);\nreturn a;",
    total: include_str!("DistinctTotal.java"),
    ..COUNT
};

/// The part of the class that depends on the work.
struct Pipeline {
    /// The class of the job's results.
    output: String,
    /// The calls on `events`, a line each.
    calls: Vec<String>,
    members: Vec<String>,
}

impl Study {
    /// For a cure that is no mistake, and that DataStream has.
    pub(super) fn java(&self, cure: Cure) -> Result<String> {
        let (key, scale) = (self.java_key(), self.scale(cure)?);
        let Pipeline { output, calls, members } = match self.job.work {
            Work::Pattern => pattern(&scale),
            Work::Stateless => self.stateless(cure, &scale),
            _ => self.aggregation(cure, &key, &scale),
        };
        let build = format!("return events\n{};", indent(&calls.join("\n")));
        let mut all = vec![
            self.event_class(cure),
            block(&format!("public static DataStream<{output}> build(DataStream<Event> events)"), &build),
        ];
        if calls.iter().any(|call| call.contains(".keyBy")) {
            all.insert(1, format!("static final TypeInformation<{}> KEY = {};", key.class, key.type_information));
            all.push(block(&format!("static {} key(Event event)", key.class), &format!("return {};", key.value)));
        }
        all.extend(members);
        let class = block("public class Job", &all.join("\n\n"));
        let caveat = if self.job.flow.api == Api::Sql && self.job.flow.partitioner == Partitioner::KeyBy {
            "// DataStream hashes keys differently from SQL. For this code's own figures, choose the DataStream API.\n"
        } else {
            ""
        };
        Ok(format!("{}\n{caveat}{class}\n", imports(&class)))
    }

    fn field_names(&self) -> Vec<String> {
        identifiers(self.job.flow.key.iter().map(|column| column.name.as_str()), &OWN_FIELDS)
    }

    /// The key of `event`.
    fn java_key(&self) -> Code {
        self.key_of(self.field_names().iter().map(|name| format!("event.{name}")))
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
        let mut fields = Vec::new();
        for ((name, column), data_type) in
            self.field_names().iter().zip(&self.job.flow.key).zip(&self.flow.records.table.types)
        {
            let note = if *name == column.name { String::new() } else { format!(" // {}", string(&column.name)) };
            fields.push(format!("public {} {name};{note}", class_name(*data_type)));
        }
        match self.job.work {
            Work::Count => {}
            Work::CountDistinct => fields.push("public long userId;".into()),
            _ => fields.push("public long amount;".into()),
        }
        fields.extend(is_salted(cure).then(|| "public int salt;".into()));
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
        let bundle = format!(".transform(\"bundle\", Types.TUPLE(KEY, {type_information}), new Bundler())");
        let mut calls = Vec::new();
        let mut members = vec![
            block(&format!("static {class} partial(Event event)"), aggregate.partial),
            block(&format!("static {class} merge({class} a, {class} b)"), aggregate.merge),
        ];
        if is_salted(cure) {
            calls.push(".map(Job::addSalt).setParallelism(events.getParallelism())".into());
            calls.push(".keyBy(event -> Tuple2.of(key(event), event.salt), Types.TUPLE(KEY, Types.INT))".into());
            calls.extend(first_visits.then(|| format!(".filter(new FirstVisit()){scale}")));
            calls.push(format!("{bundle}{scale}"));
            members.splice(0..0, self.salting(cure, key));
            members.extend(first_visits.then(|| include_str!("FirstVisit.java").trim_end().into()));
        } else if cure == Cure::LocalGlobal {
            calls.push(format!("{bundle}\n.setParallelism(events.getParallelism())"));
        }

        let is_bundled = !calls.is_empty();
        let (input, selector, partial) = if is_bundled {
            (format!("Tuple2<{}, {class}>", key.class), "partial -> partial.f0", "input.f1")
        } else {
            ("Event".into(), "Job::key", "partial(input)")
        };
        calls.extend([format!(".keyBy({selector}, KEY)"), format!(".process(new Total()){scale}")]);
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

    /// `addSalt`, after the hot keys if it needs them.
    fn salting(&self, cure: Cure, key: &Code) -> Vec<String> {
        let (note, mut salt) = match self.job.work {
            Work::CountDistinct => (
                "The salt has to come from the distinct value. Change how it is made only with empty state.",
                format!("Math.floorMod(Long.hashCode(event.userId), {})", self.salts),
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
            members.push(format!("static final Set<{}> HOT_KEYS = Set.of(\n{});", key.class, indent(&keys)));
            salt = format!("HOT_KEYS.contains(key(event)) ? {salt} : 0");
        }
        let method = block("static Event addSalt(Event event)", &format!("event.salt = {salt};\nreturn event;"));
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
            calls: vec![exchange, format!(".map(Job::work){scale}")],
            members: vec![block("static Event work(Event event)", "// Your work goes here.\nreturn event;")],
        }
    }
}

fn pattern(scale: &str) -> Pipeline {
    let [small, large] = [SMALL_PAYMENT, LARGE_PAYMENT].map(|amount| amount.to_string());
    Pipeline {
        output: "Event".into(),
        calls: vec![".keyBy(Job::key, KEY)".into(), format!(".filter(new SmallThenLarge()){scale}")],
        members: vec![fill(include_str!("SmallThenLarge.java"), &[("small", &small), ("large", &large)])],
    }
}

fn is_salted(cure: Cure) -> bool {
    matches!(cure, Cure::Salt | Cure::SaltHotKeys)
}

fn block(head: &str, body: &str) -> String {
    format!("{head} {{\n{}\n}}", indent(body))
}
