//! Recognising an interval join: a condition that bounds one side's time attribute by the other's, from below and from
//! above. Mirrors `IntervalJoinUtil`.

use super::relation::{JoinKind, Node, Relation, TimeAttribute};
use crate::expr::Expr;
use crate::operator::TimeColumn;

pub(super) struct Interval {
    pub reach: [i64; 2],
    pub times: [TimeColumn; 2],
    /// The conditions that it comes from.
    pub bounds: Vec<Expr>,
}

fn shifted_column(value: &Expr) -> Option<(usize, i64)> {
    value.as_shifted_column().and_then(|(column, shift)| Some((column.as_column()?, shift)))
}

impl Interval {
    /// The interval that these conditions, over a join's columns, give.
    pub(super) fn of(conditions: &[Expr], join: &Relation) -> Option<Self> {
        let width = join.input().columns.len();
        let time = |column: usize| {
            let (side, own) = column.checked_sub(width).map_or((0, column), |own| (1, own));
            match join.inputs[side].columns.get(own)?.time? {
                TimeAttribute::Event => Some(TimeColumn::Event(own)),
                TimeAttribute::Processing => Some(TimeColumn::Processing),
            }
        };
        // How much later than the left time the right one can be, and how much earlier.
        let bound = |condition: &Expr| {
            let (name, [a, b]) = condition.as_call()? else { return None };
            let mut sides = [shifted_column(a)?, shifted_column(b)?];
            let is_mirrored = sides[0].0 >= width;
            sides.sort_unstable();
            let [(left, left_shift), (right, right_shift)] = sides;
            let times = [time(left).filter(|_| left < width)?, time(right).filter(|_| right >= width)?];
            let (ahead, strict) = (left_shift - right_shift, i64::from(matches!(name, "<" | ">")));
            let reach = match (name, is_mirrored) {
                ("=", _) => [Some(ahead), Some(-ahead)],
                (">" | ">=", false) | ("<" | "<=", true) => [Some(ahead - strict), None],
                (">" | ">=", true) | ("<" | "<=", false) => [None, Some(-ahead - strict)],
                _ => return None,
            };
            (times[0].column().is_some() == times[1].column().is_some()).then(|| (times, reach, condition.clone()))
        };
        let mut found: Vec<_> = conditions.iter().filter_map(bound).collect();
        let times = found.first()?.0;
        found.retain(|(own, ..)| *own == times);
        let tightest = |side: usize| found.iter().filter_map(|(_, reach, _)| reach[side]).min();
        let reach = [tightest(0)?, tightest(1)?];
        Some(Self { reach, times, bounds: found.into_iter().map(|(.., condition)| condition).collect() })
    }
}

impl Relation {
    /// Lets time attributes through those of a FROM's joins that go by time. `above` are the conditions of its WHERE.
    pub(super) fn mark_time_joins(&mut self, above: &[Expr]) {
        let Node::Join(join) = &self.node else { return };
        let (kind, own) = (join.kind, join.rest.iter().flat_map(Expr::conjuncts));
        let conditions: Vec<_> = own.chain(above.iter().cloned()).collect();
        self.inputs[0].mark_time_joins(&conditions);
        if kind == JoinKind::Regular && Interval::of(&conditions, self).is_some() {
            self.keep_times(2);
        }
    }
}
