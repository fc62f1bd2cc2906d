//! The planner's errors and notices, for a script that has no syntax error.

use crate::diagnostic::causes;

causes! {
    /// Why a script cannot be planned.
    enum QueryError {
        #[error("the script has no query; add a SELECT or an INSERT INTO")]
        NoQuery,
        #[error("{name} is the script's own function, whose code skewlab cannot run; write what it does in SQL")]
        OwnFunction { name: String },
        #[error("this table takes over the other's {part} and has its own; add EXCLUDING {part} or OVERWRITING {part} after LIKE")]
        RepeatedInLike { part: String },
        #[error("INSERT OVERWRITE needs batch mode; add SET 'execution.runtime-mode' = 'batch'")]
        OverwriteOnStream,
        #[error("STATE_TTL names {table}, and this SELECT reads no such table; where one has an alias, name that")]
        HintWithoutTable { table: String },
        #[error("a script with {feature} cannot be exported, as the connectors that come with Flink cannot stand in for it")]
        NotExportable { feature: String },
        #[error("{table} is both written and read, or is read in two ways, and an exported script has no table for that")]
        ExportedTwice { table: String },
        #[error("a stream never ends, so Flink cannot sort it; add a LIMIT, order by a time attribute ascending, or use batch mode")]
        EndlessSort,
        #[error("this ORDER BY has to name a column of the result, as a number there does, and anything after SELECT DISTINCT")]
        OrderByOutsideResult,
        #[error("a subquery that aggregates can only compare the outer query's columns with =, in its WHERE")]
        CorrelatedByInequality,
        #[error("GROUPING takes columns of the GROUP BY")]
        NotAGroupingKey,
        #[error("FOR SYSTEM_TIME AS OF takes a time attribute of the left side, such as a column AS PROCTIME()")]
        AsOfWithoutTime,
        #[error("FOR SYSTEM_TIME AS OF can only follow a table on the right of a JOIN or a LEFT JOIN")]
        MisplacedAsOf,
        #[error("Flink cannot look rows up in {table}; that takes a store such as jdbc, hbase or paimon")]
        NoLookups { table: String },
        #[error("a lookup join needs an equality with a column of {table} as it is, of the same type or a narrower one")]
        LookupWithoutKey { table: String },
        #[error("{table} is looked up, so it takes rows and no changes; make each of them +I")]
        LookupOfChanges { table: String },
        #[error("table.exec.source.cdc-events-duplicate needs a PRIMARY KEY in {table}")]
        RepeatsNeedKey { table: String },
        #[error("with its views and subqueries written out, this query is too large to plan")]
        PlanTooLarge,
        #[error("there is no table or view named {name}")]
        UnknownTable { name: String },
        #[error("there is already a table or view named {name}")]
        DuplicateTable { name: String },
        #[error("there is no column {name}; the columns here are: {columns}")]
        ColumnNotFound { name: String, columns: String },
        #[error("more than one column is named {name}")]
        DuplicateColumn { name: String },
        #[error("{given} columns are given where {expected} are expected")]
        ColumnCount { given: usize, expected: usize },
        #[error("{name} is not in GROUP BY; add it there, or aggregate it, as in LAST_VALUE({name})")]
        NotGrouped { name: String },
        #[error("{function} is not allowed here; put it in a subquery's SELECT list")]
        MisplacedAggregate { function: String },
        #[error("{function} cannot be called with ({arguments})")]
        AggregateArguments { function: String, arguments: String },
        #[error("LAST_VALUE takes one argument and follows arrival order; for the newest by time, use ROW_NUMBER")]
        TwoArgumentLastValue,
        #[error("lastValue needs a GROUP BY, and every aggregate beside it must be a lastValue by the same time")]
        MixedLastValue,
        #[error("a condition must be BOOLEAN, and this is {data_type}")]
        NotACondition { data_type: String },
        #[error("this column of VALUES mixes {first} and {second}")]
        MixedValues { first: String, second: String },
        #[error("ROW_NUMBER needs an ORDER BY")]
        RowNumberWithoutOrder,
        #[error("this ORDER BY has the same value in every row, which Flink refuses")]
        ConstantOrder,
        #[error("ROW_NUMBER needs a filter with a constant last rank, such as WHERE rn <= 3, and no other condition on it")]
        RowNumberWithoutLimit,
        #[error("no rank meets this condition; ranks count from 1")]
        NoSuchRank,
        #[error("a rank by PROCTIME() needs an append-only input, and DESC keeps only one row; order by a column")]
        RankByWallClock,
        #[error("this join needs ON or USING")]
        JoinWithoutCondition,
        #[error("{column} is no time attribute; give its table a WATERMARK FOR it, or use a column AS PROCTIME(). An expression, a regular join and a GROUP BY without a window each make a plain column of one")]
        NotATimeAttribute { column: String },
        #[error("write this window as {form}")]
        WindowArguments { form: String },
        #[error("a window's length has to be a positive INTERVAL of days, hours, minutes or seconds")]
        WindowLength,
        #[error("here the window's size has to be a multiple of its slide or step")]
        UnevenWindow,
        #[error("{call} needs the same window in GROUP BY, with the same arguments")]
        NoSuchGroupWindow { call: String },
        #[error("only the older GROUP BY TUMBLE(..) and HOP(..) can fire early or late; use CUMULATE, or that form")]
        WindowCannotFireEarly,
        #[error("{call} cannot be merged, which the windows of HOP, CUMULATE and SESSION need")]
        CannotMerge { call: String },
        #[error("an aggregate over SESSION has to group by window_start, window_end and exactly the columns of its PARTITION BY")]
        SessionKeyDiffers,
        #[error("the two sides of a window join need the same window")]
        WindowsDiffer,
        #[error("Flink runs {operator} only on event time")]
        NeedsEventTime { operator: String },
        #[error("{operator} takes only inserts, and its input has updates")]
        NeedsInserts { operator: String },
        #[error("all OVER calls of one SELECT need the same window; put the others in a subquery")]
        SeveralOverWindows,
        #[error("OVER has to be ordered by one time attribute, ascending, and its frame has to end at CURRENT ROW")]
        OverFrame,
        #[error("a stream cannot look ahead, so Flink has no LEAD on one; use LAG")]
        LeadOnStream,
        #[error("FOR SYSTEM_TIME AS OF an event time needs a versioned table: one with a WATERMARK and a primary key, or a view that keeps each key's last row. The join has to compare all of that key with =")]
        NotVersioned,
        #[error("a topic has 1 to {limit} partitions, numbered from 0, and the one of {table} has no partition {partition}")]
        NoSuchPartition { table: String, partition: u32, limit: u32 },
        #[error("two tables here are called {name}; give one another name with AS")]
        DuplicateAlias { name: String },
        #[error("the column {column} of this UNION mixes {first} and {second}")]
        MixedUnion { column: String, first: String, second: String },
        #[error("a watermark and its column must be TIMESTAMP(3) or coarser, and this is {data_type}")]
        WatermarkType { data_type: String },
        #[error("{name} is not a SQL type that skewlab knows")]
        UnknownSqlType { name: String },
        #[error("the option {key} is not supported, and it could change the result")]
        UnsupportedOption { key: String },
        #[error("{key} cannot be '{value}'; it takes values such as {example}")]
        OptionValue { key: String, value: String, example: String },
        #[error("the option {key} has to be set too")]
        MissingOption { key: String },
        #[error("the {connector} connector can only be written to")]
        NotASource { connector: String },
        #[error("the {connector} connector can only be read from")]
        NotASink { connector: String },
        #[error("Flink has no connector '{connector}'; is it '{meant}'?")]
        MisspeltConnector { connector: String, meant: String },
        #[error("there is no option '{key}'; is it '{meant}'?")]
        MisspeltOption { key: String, meant: String },
        #[error("the {connector} connector has no option '{key}'")]
        NoSuchOption { connector: String, key: String },
        #[error("with these options the {connector} connector deals in upserts, so the table needs a PRIMARY KEY")]
        UpsertsNeedKey { connector: String },
        #[error("a {connector} table in {format} format cannot have a PRIMARY KEY; drop the key, or use upsert-{connector}")]
        KeyOnAppendOnlyTopic { connector: String, format: String },
        #[error("a source of updates with a parallelism of its own needs a primary key, to shuffle them by")]
        ScanParallelismNeedsKey,
        #[error("batch mode reads only inserts, and {table} has updates")]
        UpdatesInBatchMode { table: String },
        #[error("the sink's column {column} is {expected}, and the query gives {given}; add a CAST")]
        SinkType { column: String, expected: String, given: String },
        #[error("an append-only sink cannot take the updates that {operator} makes; use a retract or an upsert sink")]
        AppendOnlySink { operator: String },
        #[error("the sink's primary key ({primary_key}) is not the query's upsert key{}; Flink then requires ON CONFLICT DO DEDUPLICATE, DO NOTHING or DO ERROR after the query. Only Flink 2.3 asks for that: SET 'table.exec.sink.require-on-conflict' = 'false' runs the job as earlier releases did", if upsert_key == "–" { ", as the query has none".into() } else { format!(" ({upsert_key})") })]
        SinkKeyDiffers { primary_key: String, upsert_key: String },
        #[error("ON CONFLICT is only for a sink that overwrites by key, and for this query this one does not")]
        ConflictWithoutUpserts,
        #[error("ON CONFLICT DO {action} waits for watermarks, and the table {table} has no WATERMARK")]
        ConflictNeedsWatermark { action: String, table: String },
        #[error("a sink with a parallelism of its own needs a primary key, to shuffle this query's updates by")]
        SinkParallelismNeedsKey,
        #[error("keyBy needs a primary key in the sink, or an upsert key in the query")]
        NoKeyForWriters,
    }
}

causes! {
    /// What a reader should know about a script that runs.
    enum QueryNotice {
        #[error("lastValue is a skewlab extension that Flink lacks; it runs, and is exported, as ROW_NUMBER")]
        LastValueExtension,
        #[error("{key} concerns how a cluster is run, and is not simulated")]
        HarmlessOption { key: String },
        #[error("skewlab does not know the connector '{connector}', and assumes that it gives {kinds}")]
        UnknownSource { connector: String, kinds: String },
        #[error("skewlab does not know the connector '{connector}', and assumes that it takes {kinds}")]
        UnknownSink { connector: String, kinds: String },
        #[error("the script does not declare {name}, so skewlab assumes that it takes the query's rows as they are")]
        UndeclaredSink { name: String },
        #[error("this upsert sink has no primary key and the query has no upsert key, so nothing tells the sink which row an update replaces")]
        UpsertsWithoutKey,
        #[error("Flink 2.3 wrongly plans this ROW_NUMBER as append-only: it sends +U without -U, so replaced rows stay counted; order by one column DESC, or turn on mini-batch")]
        UnannouncedUpdates,
        #[error("Flink 2.3 plans {call} to ignore retractions here, so it can keep a value that is gone")]
        StaleExtreme { call: String },
        #[error("ON CONFLICT has no effect here, as Flink plans no materializer for this sink")]
        IdleOnConflict,
        #[error("Flink 2.3 misses some retractions in a Top-N that skips the first ranks, so stale rows can stay; select the rank too")]
        OffsetMissesRetractions,
        #[error("Flink 2.3 misses an update of the top row that leaves its place in the order as it was, so other columns can be stale")]
        TopOneMissesUpdates,
        #[error("in this time zone Flink 2.3 flushes a window's rows at the wrong times, and without checkpoints loses those that it has not flushed; SET 'execution.checkpointing.interval', or use GROUP BY TUMBLE(..)")]
        WindowLosesRows,
        #[error("no query reads a table named {table}, so its partitions have no effect")]
        TopicOfNoTable { table: String },
        #[error("no row can meet this condition, so Flink reads nothing for it")]
        NeverTrue,
        #[error("Flink 2.3 computes {call} once for each bucket of another call and adds the results; put it first in the list")]
        KeyCountedPerBucket { call: String },
        #[error("Flink 2.3 gets a variance or a standard deviation of updating rows wrong in two phases; set table.optimizer.agg-phase-strategy to ONE_PHASE")]
        VarianceInPhases,
        #[error("Flink 2.3 compares only the columns and expressions that are selected after this, so rows that differ elsewhere count as equal")]
        ComparesOnlyWhatIsRead,
    }
}
