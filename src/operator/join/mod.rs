//! A regular join of two changelogs. Mirrors `StreamingJoinOperator`.
//!
//! Either side may bring a match at any time, so both sides' rows are kept, by join key. A new row is paired with the
//! other side's stored rows, and a retraction takes back the same pairs.
//!
//! An outer join cannot wait to learn that a row will never match. It sends the row padded with NULLs at once, deletes
//! that when the first match comes, and sends it again when the last match goes. So even two append-only inputs give
//! an updating result.
//!
//! - [`arrival`]: what one row does.
//! - [`records`]: one side's stored rows.
//! - [`bundle`]: the same join under mini-batching.

mod arrival;
mod bundle;
mod records;

use std::rc::Rc;

use arrival::Arrival;
pub(crate) use bundle::MiniBatchJoin;
use records::{Record, Records};

use super::context::StateChange;
use super::state::{Describe, KeyedState};
use super::{Change, Context, Operator, Reason, StateBackend, StateField, StateView};
use crate::data::{Field, Row, RowKind, Value};
use crate::diagnostic::Result;
use crate::expr::Expr;
use crate::partition::KeySelector;

const LEFT: usize = 0;
const RIGHT: usize = 1;

/// What to join. Each pair is for the left input and then the right.
#[derive(Clone, Debug)]
pub(crate) struct JoinSpec {
    pub keys: [KeySelector; 2],
    /// Whether the side's rows are sent even without a match.
    pub outer: [bool; 2],
    /// For each key column, whether NULL equals NULL, as it does under `IS NOT DISTINCT FROM`.
    pub nulls_match: Vec<bool>,
    /// The rest of the condition, over the left columns followed by the right.
    pub condition: Option<Rc<Expr>>,
    /// The input's upsert key. With one, a row replaces its earlier version without a retraction.
    pub upsert_keys: [Option<Vec<usize>>; 2],
    pub fields: [Vec<Field>; 2],
    pub backend: StateBackend,
}

impl JoinSpec {
    fn can_match(&self, key: &[Value]) -> bool {
        key.iter().zip(&self.nulls_match).all(|(value, nulls_match)| *nulls_match || !value.is_null())
    }

    /// The output row for `row` of that side and `other` of the opposite one.
    fn pair(side: usize, row: &[Value], other: &[Value]) -> Row {
        let (left, right) = if side == LEFT { (row, other) } else { (other, row) };
        left.iter().chain(right).cloned().collect()
    }

    fn padded(&self, side: usize, row: &[Value]) -> Row {
        Self::pair(side, row, &vec![Value::Null; self.fields[1 - side].len()])
    }

    /// The opposite side's records that match a row, each with the row that the two make.
    fn matches<'a>(&self, side: usize, row: &[Value], others: &'a mut Records) -> Result<Vec<(&'a mut Record, Row)>> {
        let mut matches = Vec::new();
        if self.can_match(&self.keys[side].key_of(row)) {
            for other in others.in_stored_order(self, 1 - side) {
                let pair = Self::pair(side, row, &other.row);
                if self.condition.as_ref().map_or(Ok(Value::Boolean(true)), |it| it.eval(&pair))?.is_true() {
                    matches.push((other, pair));
                }
            }
        }
        Ok(matches)
    }

    /// Only an inner join hands on the kind that it got. Flink writes an outer join's updates as -D and +I, except that
    /// a -U from a side that is not outer stays a -U.
    fn kind_of_pairs(&self, side: usize, kind: RowKind) -> RowKind {
        match kind {
            RowKind::UpdateAfter if self.outer.contains(&true) => RowKind::Insert,
            RowKind::UpdateBefore if self.outer[side] => RowKind::Delete,
            kind => kind,
        }
    }
}

impl Describe<[Records; 2]> for Rc<JoinSpec> {
    fn width(&self) -> usize {
        self.fields[LEFT].len().max(self.fields[RIGHT].len())
    }

    fn describe(&self, sides: &[Records; 2]) -> Vec<StateField> {
        [LEFT, RIGHT].into_iter().flat_map(|side| sides[side].describe(self, side)).collect()
    }

    fn entries(&self, sides: &[Records; 2]) -> usize {
        sides.iter().map(Records::len).sum()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Join {
    spec: Rc<JoinSpec>,
    ttl_ms: Option<u64>,
    /// In batch mode nothing is sent until both inputs end.
    at_end: bool,
    state: KeyedState<[Records; 2], Rc<JoinSpec>>,
}

impl Join {
    pub(crate) fn new(spec: JoinSpec, ttl_ms: Option<u64>) -> Self {
        let spec = Rc::new(spec);
        Self { state: KeyedState::new(spec.clone(), ttl_ms), spec, ttl_ms, at_end: false }
    }

    /// A batch has no updates, so no row replaces another, and nothing expires.
    pub(crate) fn in_batch_mode(self) -> Self {
        Self { at_end: true, ..Self::new(JoinSpec { upsert_keys: [None, None], ..(*self.spec).clone() }, None) }
    }

    fn process(&mut self, arrival: Arrival<'_>, context: &mut Context) -> Result<()> {
        let Arrival { side, change, .. } = arrival;
        let key = self.spec.keys[side].key_of(&change.row);
        self.expire(&key, arrival, context);
        let before = self.state.open(&key, context);
        let (sides, _) = self.state.write(&key, context.now_ms, Default::default);
        let reason = if self.at_end {
            sides[side].add(&self.spec, side, &change.row, context.now_ms);
            Reason::Accumulated
        } else {
            arrival.join(&self.spec, sides, context)?
        };
        if sides.iter().all(|records| records.len() == 0) {
            self.state.remove(&key);
        }
        context.report(reason, Some(change), self.state.close(&key, before, context));
        Ok(())
    }

    /// Each stored row has a time to live of its own. This forgets those past it that the arriving row would read.
    fn expire(&mut self, key: &[Value], Arrival { side, change, .. }: Arrival<'_>, context: &mut Context) {
        let Some(deadline) = self.ttl_ms.and_then(|ttl| context.now_ms.checked_sub(ttl)) else { return };
        let Some(sides) = self.state.get_mut(key) else { return };
        let mut expired = <[Records; 2]>::default();
        expired[side] = sides[side].take_expired(
            &self.spec.identity_key(side),
            Some(self.spec.identity(side, &change.row)),
            deadline,
        );
        expired[1 - side] = sides[1 - side].take_expired(&self.spec.identity_key(1 - side), None, deadline);
        if self.spec.entries(&expired) > 0 {
            let before = context.look(|| Some(self.spec.describe(&expired)));
            context.report(Reason::Expired, None, Some(StateChange { key, before, after: None }));
        }
    }
}

impl Operator for Join {
    fn on_row(&mut self, change: &Change, context: &mut Context) -> Result<()> {
        self.process(Arrival { side: context.port, change, is_paired: false }, context)
    }

    fn on_end(&mut self, context: &mut Context) -> Result<()> {
        for (key, sides) in self.state.iter().filter(|_| self.at_end) {
            for row in join_all(&self.spec, sides.clone())? {
                context.emit(Change::new(RowKind::Insert, row));
            }
            let before = context.look(|| self.state.describe(key));
            context.report(Reason::Finished, None, self.state.close(key, before, context));
        }
        Ok(())
    }

    fn state(&self) -> Option<&dyn StateView> {
        Some(&self.state)
    }
}

/// The result for one key when all its rows are known, so that no padding has to be taken back.
fn join_all(spec: &JoinSpec, [mut lefts, mut rights]: [Records; 2]) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for left in lefts.in_stored_order(spec, LEFT) {
        for (right, pair) in spec.matches(LEFT, &left.row, &mut rights)? {
            rows.extend((0..left.copies * right.copies).map(|_| pair.clone()));
            left.associations += right.copies;
            right.associations += left.copies;
        }
    }
    for (side, mut records) in [(LEFT, lefts), (RIGHT, rights)].into_iter().filter(|(side, _)| spec.outer[*side]) {
        for lone in records.in_stored_order(spec, side).into_iter().filter(|record| record.associations == 0) {
            rows.extend((0..lone.copies).map(|_| spec.padded(side, &lone.row)));
        }
    }
    Ok(rows)
}
