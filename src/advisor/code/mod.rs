//! The code that is handed out with each cure.
//!
//! The code has to be the job that was ranked: the same hash, the same parallelisms and the same stages. So the cures of
//! a SQL job are SQL and those of a DataStream job are Java, and the simulation asks here for whatever the language
//! decides.

mod java;
mod names;
mod sql;

use super::{Cost, Language, Snippet, Study};
use crate::diagnostic::Result;
use crate::partition::KeyGroups;
use crate::scenario::{Api, Cure, Partitioner, Work};

impl Study {
    pub(super) fn code(&self, cure: Cure) -> Result<Vec<Snippet>> {
        // SQL has no keyBy without state, and Java would hash the keys to other subtasks than the figures are for.
        let needs_sql_hash = self.job.flow.api == Api::Sql && self.job.flow.partitioner == Partitioner::KeyBy;
        let language = self.language();
        let text = match language {
            _ if cure.is_mistake() => return Ok(Vec::new()),
            Language::Java if needs_sql_hash && cure == Cure::None => return Ok(Vec::new()),
            Language::Java => self.java(cure)?,
            Language::Sql => self.sql(cure)?,
        };
        Ok(vec![Snippet { language, text }])
    }

    /// That of the user's API, except that SQL cannot choose how stateless work is shared out.
    pub(super) fn language(&self) -> Language {
        if self.job.flow.api == Api::Sql && self.job.work != Work::Stateless { Language::Sql } else { Language::Java }
    }

    /// A SQL source that has no parallelism of its own is rescaled with the job.
    pub(super) fn source_parallelism(&self, cure: Cure) -> u32 {
        let follows_job = self.language() == Language::Sql && self.flow.senders() == self.flow.receivers();
        if follows_job && cure == Cure::Parallelism { self.other_parallelism } else { self.flow.senders() }
    }

    /// Whether the code has to name the max parallelism, because Flink's default would be another.
    pub(super) fn pins_max_parallelism(&self, cure: Cure) -> bool {
        self.job.flow.max_parallelism.is_some()
            || cure == Cure::MaxParallelism
            || (cure == Cure::Parallelism && !self.has_same_max_by_default(self.other_parallelism))
    }

    /// Whether Flink would by itself give an operator of this parallelism the job's present max parallelism.
    pub(super) fn has_same_max_by_default(&self, parallelism: u32) -> bool {
        KeyGroups::new(parallelism, None).is_ok_and(|it| it.max_parallelism() == self.flow.key_groups.max_parallelism())
    }

    /// What a cure does to savepoints, for a comment, since the code is passed on without the advice around it.
    fn savepoint_note(&self, cure: Cure) -> Option<&'static str> {
        self.savepoint_cost(cure).map(|cost| match cost {
            Cost::NeedsUids => {
                "Old savepoints restore only if each operator with state already has a uid, and keeps it."
            }
            _ => "Old savepoints no longer restore: start this job with empty state.",
        })
    }
}
