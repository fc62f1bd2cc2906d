//! Keyed state: one value for each key that a subtask has seen. Mirrors `ValueState` with a `StateTtlConfig`.
//!
//! As in Flink SQL, writing a value renews its time to live and reading does not. An expired value is dropped when its
//! key is next read; Flink also sweeps in the background, which frees memory and changes no result.

use std::fmt::Debug;

use super::context::StateChange;
use super::{Context, Element, Reason, StateField};
use crate::data::{ENTRY_BYTES, Footprint, Row, SharedMap, Value, join_values, wide_row_bytes};
use crate::partition::KeySelector;

/// How many of one key's stored rows a reader is shown.
const SHOWN_ROWS: usize = 12;

/// Where Flink keeps state. It shows in a changelog wherever an operator walks its state, or sends a row that it holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum StateBackend {
    /// Java objects in hash maps. An operator that changes an object which it has stored changes its state.
    #[default]
    Heap,
    /// Bytes, sorted by key. Every read gives a copy.
    RocksDb,
}

/// Words a value of state for a reader.
pub(crate) trait Describe<T>: Debug + Clone {
    fn describe(&self, value: &T) -> Vec<StateField>;

    /// How many entries a value takes in a state backend.
    fn entries(&self, _value: &T) -> usize {
        1
    }

    /// How many fields an entry has, if it is a row.
    fn width(&self) -> usize {
        0
    }

    /// About how much memory a value takes here, with its key.
    fn bytes(&self, value: &T) -> u64 {
        (ENTRY_BYTES + wide_row_bytes(self.width())) * self.entries(value).max(1) as u64
    }
}

/// A reader's window on any keyed state.
pub(crate) trait StateView {
    /// The keys whose state is alive at `now_ms`.
    fn keys(&self, now_ms: u64) -> Box<dyn Iterator<Item = &[Value]> + '_>;

    fn key_count(&self, now_ms: u64) -> usize;

    fn describe(&self, key: &[Value]) -> Option<Vec<StateField>>;

    /// How many keys and distinct values it holds.
    fn size(&self) -> usize;

    fn footprint(&self) -> Footprint;
}

#[derive(Clone, Debug)]
struct Entry<T> {
    value: T,
    written_ms: u64,
}

/// Values of type `T` by key, with the `D` that knows what they mean.
#[derive(Clone, Debug)]
pub(crate) struct KeyedState<T, D> {
    entries: SharedMap<Entry<T>>,
    ttl_ms: Option<u64>,
    describer: D,
}

impl<T: Clone, D: Describe<T>> KeyedState<T, D> {
    pub(crate) fn new(describer: D, ttl_ms: Option<u64>) -> Self {
        Self { entries: SharedMap::new(), ttl_ms, describer }
    }

    pub(crate) fn can_expire(&self) -> bool {
        self.ttl_ms.is_some()
    }

    /// Begins work on a key: forgets its value if that has expired, and describes what is left.
    pub(crate) fn open(&mut self, key: &[Value], context: &mut Context) -> Option<Vec<StateField>> {
        context.state_accesses += 1;
        if self.can_expire() && self.entries.get(key).is_some_and(|entry| !self.is_alive(entry, context.now_ms)) {
            let before = context.look(|| self.describe(key));
            self.remove(key);
            context.report(Reason::Expired, None, Some(StateChange { key, before, after: None }));
        }
        context.look(|| self.describe(key))
    }

    /// Ends work on a key: pairs what [`Self::open`] found with what is there now.
    pub(crate) fn close<'a>(
        &self,
        key: &'a [Value],
        before: Option<Vec<StateField>>,
        context: &Context,
    ) -> Option<StateChange<'a>> {
        Some(StateChange { key, before, after: context.look(|| self.describe(key)) })
    }

    /// Fetches the values of these rows' keys into the processor's cache.
    pub(crate) fn foresee(&self, key: &KeySelector, elements: &[Element]) {
        let keys = elements.iter().filter_map(|element| match element {
            Element::Row(change) => Some(key.key_of(&change.row)),
            _ => None,
        });
        self.entries.prefetch(keys, |entry| entry.written_ms);
    }

    pub(crate) fn get(&self, key: &[Value]) -> Option<&T> {
        self.entries.get(key).map(|entry| &entry.value)
    }

    /// The key's value, to be changed without renewing its time to live.
    pub(crate) fn get_mut(&mut self, key: &[Value]) -> Option<&mut T> {
        self.entries.get_mut(key).map(|entry| &mut entry.value)
    }

    /// The key's value, to be written, and whether it had to be created.
    pub(crate) fn write(&mut self, key: &[Value], now_ms: u64, create: impl FnOnce() -> T) -> (&mut T, bool) {
        let (entry, is_new) = self.entries.get_or_insert(key, || Entry { value: create(), written_ms: now_ms });
        entry.written_ms = now_ms;
        (&mut entry.value, is_new)
    }

    pub(crate) fn put(&mut self, key: &[Value], value: T, now_ms: u64) {
        self.entries.insert(key, Entry { value, written_ms: now_ms });
    }

    pub(crate) fn remove(&mut self, key: &[Value]) {
        self.entries.remove(key);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&[Value], &T)> {
        self.entries.iter().map(|(key, entry)| (key, &entry.value))
    }

    fn is_alive(&self, entry: &Entry<T>, now_ms: u64) -> bool {
        self.ttl_ms.is_none_or(|ttl| now_ms < entry.written_ms.saturating_add(ttl))
    }
}

impl<T: Clone, D: Describe<T>> StateView for KeyedState<T, D> {
    fn keys(&self, now_ms: u64) -> Box<dyn Iterator<Item = &[Value]> + '_> {
        Box::new(self.entries.iter().filter(move |(_, entry)| self.is_alive(entry, now_ms)).map(|(key, _)| key))
    }

    fn key_count(&self, now_ms: u64) -> usize {
        if self.can_expire() { self.keys(now_ms).count() } else { self.entries.len() }
    }

    fn describe(&self, key: &[Value]) -> Option<Vec<StateField>> {
        self.get(key).map(|value| self.describer.describe(value))
    }

    fn size(&self) -> usize {
        self.iter().map(|(_, value)| self.describer.entries(value)).sum()
    }

    fn footprint(&self) -> Footprint {
        self.entries.footprint(|entry| self.describer.bytes(&entry.value))
    }
}

/// The columns of a kept row that are worth showing: those that are not its key.
#[derive(Clone, Debug)]
pub(crate) struct KeptColumns(Vec<(usize, String)>);

impl KeptColumns {
    pub(crate) fn new(names: &[String], key: &[usize]) -> Self {
        Self(names.iter().cloned().enumerate().filter(|(column, _)| !key.contains(column)).collect())
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// `1, Köln`, or the key's values if the row has nothing else.
    pub(crate) fn in_one_line(&self, row: &[Value]) -> String {
        let cells: Vec<_> = self.0.iter().map(|(column, _)| row[*column].clone()).collect();
        join_values(if cells.is_empty() { row } else { &cells })
    }

    /// A field for each of `count` rows, named by its place.
    pub(crate) fn numbered<'a>(&self, rows: impl Iterator<Item = &'a Row>, count: usize) -> Vec<StateField> {
        let field = |(row, place): (&Row, usize)| StateField {
            name: format!("#{place}"),
            value: self.in_one_line(row),
            parts: Vec::new(),
        };
        abridge_rows(rows.zip(1..).map(field), count)
    }
}

/// The first few of `count` stored rows, and then how many more there are.
pub(crate) fn abridge_rows(rows: impl Iterator<Item = StateField>, count: usize) -> Vec<StateField> {
    let more = || StateField { name: "…".into(), value: format!("+{}", count - SHOWN_ROWS), parts: Vec::new() };
    rows.take(SHOWN_ROWS).chain((count > SHOWN_ROWS).then(more)).collect()
}

impl Describe<Row> for KeptColumns {
    fn width(&self) -> usize {
        self.len()
    }

    fn describe(&self, row: &Row) -> Vec<StateField> {
        let field = |(column, name): &(usize, String)| StateField {
            name: name.clone(),
            value: row[*column].to_string(),
            parts: Vec::new(),
        };
        self.0.iter().map(field).collect()
    }
}
