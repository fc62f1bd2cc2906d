//! `ROW_NUMBER() OVER (PARTITION BY key ORDER BY ..) = 1`: keep one row for each key, and replace it when a better
//! one comes.
//!
//! What "better" means on a tie depends on the column in ORDER BY, because Flink picks a different class for each
//! sort of column: the `*DeduplicateFunction`s for time attributes, and `FastTop1Function` for anything else.

use std::cmp::Ordering;
use std::rc::Rc;

use super::mini_batch::{Bundle, BundleFunction};
use super::state::{Describe, KeptColumns, KeyedState};
use super::{Change, Context, Element, Operator, Reason, StateBackend, StateField, StateView};
use crate::data::{Row, RowKind, Value};
use crate::diagnostic::Result;
use crate::expr::Expr;
use crate::partition::KeySelector;

/// One term of an ORDER BY.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SortKey {
    pub column: usize,
    pub descending: bool,
    pub nulls_first: bool,
}

impl SortKey {
    /// Compares two rows by each term in turn.
    pub(crate) fn compare(terms: &[Self], a: &[Value], b: &[Value]) -> Ordering {
        let ascending = |a: &Value, b: &Value| a.compare_primitives(b).unwrap_or_else(|| a.cmp(b));
        let by = |term: &Self| match (&a[term.column], &b[term.column]) {
            (a, b) if a.is_null() != b.is_null() && a.is_null() == term.nulls_first => Ordering::Less,
            (a, b) if a.is_null() != b.is_null() => Ordering::Greater,
            (a, b) if term.descending => ascending(b, a),
            (a, b) => ascending(a, b),
        };
        terms.iter().map(by).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }
}

/// Which of a key's rows is kept.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Keep {
    FirstArrival,
    LastArrival,
    /// On a tie, the earlier arrival.
    FirstByEventTime(usize),
    /// On a tie, the later arrival.
    LastByEventTime(usize),
    /// The row that sorts first by plain columns; on a tie, the earlier arrival.
    Top(Vec<SortKey>),
}

impl Keep {
    /// Flink 2.3 takes every ORDER BY but a single descending column for "keep the first arrival", which never updates.
    /// On plain columns that is a fault in its planner: a better row still replaces the kept one.
    pub(crate) fn passes_for_first_arrival(&self) -> bool {
        matches!(self, Self::Top(terms) if !matches!(terms[..], [SortKey { descending: true, .. }]))
    }

    /// The order as columns to sort by, unless it is that of arrival.
    pub(crate) fn sort_keys(&self) -> Option<Vec<SortKey>> {
        let by_time = |column, descending: bool| vec![SortKey { column, descending, nulls_first: !descending }];
        match self {
            Self::FirstArrival | Self::LastArrival => None,
            Self::FirstByEventTime(time) => Some(by_time(*time, false)),
            Self::LastByEventTime(time) => Some(by_time(*time, true)),
            Self::Top(terms) => Some(terms.clone()),
        }
    }

    /// What becomes of `new`, given the row that is kept now.
    fn judge(&self, new: &[Value], kept: &[Value]) -> Reason {
        let (order, on_tie) = match self {
            Self::FirstArrival => return Reason::Outranked,
            Self::LastArrival => return Reason::Replaced,
            Self::FirstByEventTime(time) => (new[*time].cmp(&kept[*time]), Reason::TieOutranked),
            Self::LastByEventTime(time) => (kept[*time].cmp(&new[*time]), Reason::TieReplaced),
            Self::Top(terms) => (SortKey::compare(terms, new, kept), Reason::TieOutranked),
        };
        match order {
            Ordering::Less => Reason::Replaced,
            Ordering::Equal => on_tie,
            Ordering::Greater => Reason::Outranked,
        }
    }
}

/// Keeps one row for each key. Keeping the last arrival of an upsert stream is also Flink's `ChangelogNormalize`.
#[derive(Clone, Debug)]
pub(crate) struct Deduplicate {
    key: KeySelector,
    keep: Keep,
    send_update_before: bool,
    /// In batch mode nothing is sent until the input ends.
    at_end: bool,
    /// Whether the input is an upsert stream rather than an append-only one.
    normalizes: bool,
    /// In an upsert stream, a row that fails this deletes its key's.
    condition: Option<Rc<Expr>>,
    backend: StateBackend,
    /// Each key's row as it was last sent.
    state: KeyedState<Change, KeptColumns>,
}

impl Describe<Change> for KeptColumns {
    fn width(&self) -> usize {
        self.len()
    }

    fn describe(&self, kept: &Change) -> Vec<StateField> {
        self.describe(&kept.row)
    }
}

impl Deduplicate {
    pub(crate) fn new(
        key: KeySelector,
        keep: Keep,
        names: &[String],
        send_update_before: bool,
        ttl_ms: Option<u64>,
        backend: StateBackend,
    ) -> Self {
        let state = KeyedState::new(KeptColumns::new(names, &key.columns), ttl_ms);
        Self { key, keep, send_update_before, at_end: false, normalizes: false, condition: None, backend, state }
    }

    pub(crate) fn in_batch_mode(self) -> Self {
        Self { at_end: true, ..self }
    }

    pub(crate) fn normalizing(self, condition: Option<Expr>) -> Self {
        Self { normalizes: true, condition: condition.map(Rc::new), ..self }
    }

    fn offer(&mut self, key: &[Value], change: &Change, context: &mut Context) -> Result<()> {
        let is_filtered = match &self.condition {
            Some(condition) if !change.kind.is_retraction() => !condition.eval(&change.row)?.is_true(),
            _ => false,
        };
        let before = self.state.open(key, context);
        let kept = self.state.get(key).cloned();
        let reason = match kept {
            None if is_filtered => Reason::Filtered,
            None if change.kind.is_retraction() => Reason::NothingToRetract,
            None => self.replace(key, None, change, Reason::FirstForKey, context),
            Some(kept) if is_filtered || change.kind.is_retraction() => {
                self.state.remove(key);
                context.emit(Change::new(RowKind::Delete, kept.row));
                Reason::Emptied
            }
            Some(kept) => match self.judge(&change.row, &kept) {
                reason @ (Reason::Replaced | Reason::TieReplaced | Reason::Repeated) => {
                    self.replace(key, Some(kept.row), change, reason, context)
                }
                reason => reason,
            },
        };
        context.report(reason, Some(change), self.state.close(key, before, context));
        Ok(())
    }

    /// Only the arrival-order function checks whether the new row differs from the old. Its check includes the row
    /// kind, and the heap backend holds the very object that was sent. So once a key has had a +U, no
    /// arriving +I equals it.
    fn judge(&self, new: &Row, kept: &Change) -> Reason {
        let is_same = *new == kept.row
            && (self.normalizes || self.backend == StateBackend::RocksDb || kept.kind == RowKind::Insert);
        match self.keep {
            Keep::LastArrival if is_same && self.state.can_expire() => Reason::Repeated,
            Keep::LastArrival if is_same => Reason::Unchanged,
            _ => self.keep.judge(new, &kept.row),
        }
    }

    fn replace(
        &mut self,
        key: &[Value],
        old: Option<Row>,
        new: &Change,
        reason: Reason,
        context: &mut Context,
    ) -> Reason {
        let kind = if old.is_some() { RowKind::UpdateAfter } else { RowKind::Insert };
        self.state.put(key, Change::new(kind, new.row.clone()), context.now_ms);
        match old {
            _ if self.at_end => return Reason::Accumulated,
            None => context.emit(Change::new(RowKind::Insert, new.row.clone())),
            old => context.emit_update(old.filter(|_| self.send_update_before), new.row.clone()),
        }
        reason
    }
}

impl Operator for Deduplicate {
    fn on_row(&mut self, change: &Change, context: &mut Context) -> Result<()> {
        self.offer(&self.key.key_of(&change.row), change, context)
    }

    fn on_end(&mut self, context: &mut Context) -> Result<()> {
        for (key, kept) in self.state.iter().filter(|_| self.at_end) {
            context.emit(Change::new(RowKind::Insert, kept.row.clone()));
            let before = context.look(|| self.state.describe(key));
            context.report(Reason::Finished, None, self.state.close(key, before, context));
        }
        Ok(())
    }

    fn foresee(&self, elements: &[Element]) {
        self.state.foresee(&self.key, elements);
    }

    fn state(&self) -> Option<&dyn StateView> {
        Some(&self.state)
    }
}

impl BundleFunction for Deduplicate {
    fn key(&self) -> &KeySelector {
        &self.key
    }

    fn finish_bundle(&mut self, bundle: Bundle, context: &mut Context) -> Result<()> {
        for (key, changes) in bundle {
            // By event time, Flink still sends every change of a batch.
            let contenders = match self.keep {
                Keep::FirstArrival => &changes[..1],
                Keep::LastArrival => &changes[changes.len() - 1..],
                _ => &changes[..],
            };
            for change in contenders {
                self.offer(&key, change, context)?;
            }
        }
        Ok(())
    }

    fn keyed_state(&self) -> Option<&dyn StateView> {
        Some(&self.state)
    }
}
