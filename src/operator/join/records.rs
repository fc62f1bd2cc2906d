//! One side's rows for one join key. Mirrors `JoinRecordStateViews` and `OuterJoinRecordStateViews`.
//!
//! Flink has three views, which differ in what tells two rows apart:
//!
//! | the input has | Flink keeps |
//! | --- | --- |
//! | no upsert key | each distinct row, with a count |
//! | an upsert key | the newest row for each upsert key |
//! | an upsert key within the join key | one row, which is the case above with a single entry |

use super::JoinSpec;
use crate::data::{Map, Row, Value, identify};
use crate::operator::mini_batch::JavaHashOrder;
use crate::operator::state::{KeptColumns, abridge_rows};
use crate::operator::{StateField, StatePart};
use crate::partition::KeySelector;
use crate::scenario::Api;

#[derive(Clone, Debug)]
pub(super) struct Record {
    pub row: Row,
    pub copies: i64,
    /// How many rows of the other side it is paired with. Only an outer side keeps this up to date.
    pub associations: i64,
    pub written_ms: u64,
    hash_code: i32,
    /// Counts up in order of arrival.
    serial: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Records {
    by_identity: Map<Row, Record>,
    order: JavaHashOrder,
    added: u64,
}

impl JoinSpec {
    /// What tells a row from the others of its side.
    pub(super) fn identity(&self, side: usize, row: &Row) -> Row {
        identify(row, self.upsert_keys[side].as_deref())
    }

    fn hash_code(&self, side: usize, identity: &[Value]) -> i32 {
        let fields = &self.fields[side];
        let types = match &self.upsert_keys[side] {
            Some(key) => key.iter().map(|&column| fields[column].data_type).collect(),
            None => fields.iter().map(|field| field.data_type).collect(),
        };
        KeySelector::whole_row(Api::Sql, types).hash_code(identity)
    }
}

impl Records {
    pub(super) fn len(&self) -> usize {
        self.by_identity.len()
    }

    pub(super) fn add(&mut self, spec: &JoinSpec, side: usize, row: &Row, now_ms: u64) -> &mut Record {
        let entries = self.len() + 1;
        let record = self.by_identity.entry(spec.identity(side, row)).or_insert_with_key(|identity| {
            self.order.make_room(entries);
            self.added += 1;
            let hash_code = spec.hash_code(side, identity);
            Record { row: row.clone(), copies: 0, associations: 0, written_ms: 0, hash_code, serial: self.added }
        });
        record.copies = if spec.upsert_keys[side].is_some() { 1 } else { record.copies + 1 };
        (record.row, record.written_ms) = (row.clone(), now_ms);
        record
    }

    /// Takes one copy away, and says whether there was one.
    pub(super) fn retract(&mut self, identity: &[Value], now_ms: u64) -> bool {
        let Some(record) = self.by_identity.get_mut(identity) else { return false };
        (record.copies, record.written_ms) = (record.copies - 1, now_ms);
        if record.copies == 0 {
            self.remove(identity);
        }
        true
    }

    /// Takes out the records last written by `deadline_ms`: any of them, or `only` one.
    pub(super) fn take_expired(&mut self, only: Option<&Row>, deadline_ms: u64) -> Self {
        let mut expired = Self::default();
        let candidates = only.map_or_else(|| self.by_identity.keys().cloned().collect(), |it| vec![it.clone()]);
        for identity in candidates {
            if self.by_identity.get(&identity).is_some_and(|record| record.written_ms <= deadline_ms) {
                expired.by_identity.extend(self.remove(&identity));
            }
        }
        expired
    }

    /// Flink drops a map that has become empty, so the next one starts small again.
    fn remove(&mut self, identity: &[Value]) -> Option<(Row, Record)> {
        let removed = self.by_identity.swap_remove_entry(identity);
        if self.by_identity.is_empty() {
            *self = Self::default();
        }
        removed
    }

    /// Flink's default state backend keeps the records in a `HashMap`, so that is the order of a row's matches.
    pub(super) fn in_heap_order(&mut self) -> Vec<&mut Record> {
        let mut records: Vec<_> = self.by_identity.values_mut().collect();
        records.sort_unstable_by_key(|record| (self.order.bucket_of(record.hash_code), record.serial));
        records
    }

    /// In order of arrival, under Flink's name for the side's state.
    pub(super) fn describe(&self, spec: &JoinSpec, side: usize) -> Vec<StateField> {
        let names: Vec<_> = spec.fields[side].iter().map(|field| field.name.clone()).collect();
        let columns = KeptColumns::new(&names, &spec.keys[side].columns);
        let mut records: Vec<_> = self.by_identity.values().collect();
        records.sort_unstable_by_key(|record| record.serial);
        let field = |record: &&Record| {
            let copies = (record.copies > 1).then(|| (StatePart::Copies, record.copies.to_string()));
            let matches = spec.outer[side].then(|| (StatePart::Matches, record.associations.to_string()));
            let (name, value) = (["left-records", "right-records"][side].into(), columns.in_one_line(&record.row));
            StateField { name, value, parts: copies.into_iter().chain(matches).collect() }
        };
        abridge_rows(records.iter().map(field), records.len())
    }
}
